// The judge's side of a Go solver. It takes the place of the starter's judge_trace.go.
//
// Every name here begins with "judge", imports too, so that none clashes with a student's.
package main

import (
	judgeBufio "bufio"
	judgeIO "io"
	judgeOS "os"
	judgeSignal "os/signal"
	judgeReflect "reflect"
	judgeRuntime "runtime"
	judgeDebug "runtime/debug"
	judgeStrconv "strconv"
	judgeSync "sync"
	judgeSyscall "syscall"
	judgeTime "time"
)

// This file is initialised first, so whatever the solver prints goes to standard error.
var judgeInput, judgeChannel = judgeTakeStreams()

func judgeTakeStreams() (*judgeBufio.Reader, *judgeOS.File) {
	judgeDebug.SetMaxStack(32 << 20)
	if path := judgeOS.Getenv("JUDGE_RECORDS"); path != "" {
		return nil, judgeStartProgram(path)
	}
	input, channel := judgeOS.Stdin, judgeOS.Stdout
	empty, closed, _ := judgeOS.Pipe()
	closed.Close()
	judgeOS.Stdin, judgeOS.Stdout = empty, judgeOS.Stderr
	return judgeBufio.NewReader(input), channel
}

// A whole program, which an adapter runs, keeps its streams and writes its records to a file.
func judgeStartProgram(path string) *judgeOS.File {
	judge.maxEvents, _ = judgeStrconv.Atoi(judgeOS.Getenv("JUDGE_MAX_EVENTS"))
	judge.cutOff = judgeOS.Getenv("JUDGE_CUT_OFF") == "1"
	judge.numbers, judge.places = map[string]int{}, map[uintptr][]byte{}
	judge.started = judgeTime.Now()
	channel, _ := judgeOS.OpenFile(path, judgeOS.O_WRONLY|judgeOS.O_APPEND, 0)
	judgeWatchTheClock(channel)
	return channel
}

func judgeFinish() {
	judge.Lock()
	defer judge.Unlock()
	judgeAccount(judgeChannel)
}

func judgeExit(exit func(int)) func(int) {
	return func(code int) {
		judgeFinish()
		exit(code)
	}
}

func judgeWatchTheClock(channel *judgeOS.File) {
	outOfTime := make(chan judgeOS.Signal, 1)
	judgeSignal.Notify(outOfTime, judgeSyscall.Signal(24))
	go func() {
		<-outOfTime
		judge.Lock()
		stacks := make([]byte, 1<<13)
		judgeOS.Stderr.Write(append([]byte("\npanic: out of time\n"), stacks[:judgeRuntime.Stack(stacks, true)]...))
		judgeAccount(channel)
		judgeOS.Exit(0)
	}()
}

var judge struct {
	judgeSync.Mutex
	cutOff, exact    bool
	tries, maxEvents int
	batch, event     []byte
	numbers          map[string]int
	callers          [10000]uintptr
	places           map[uintptr][]byte
	started          judgeTime.Time
}

func trace(variable, value interface{}, depth ...int) {
	judge.Lock()
	defer judge.Unlock()
	judge.tries++
	if judge.tries <= judge.maxEvents {
		stack := judgeRuntime.Callers(2, judge.callers[:])
		event := judgeJSON(append(judge.event[:0], '['), judgeReflect.ValueOf(variable), 3)
		event = judgeJSON(append(event, ','), judgeReflect.ValueOf(value), 3)
		if len(depth) > 0 {
			event = judgeStrconv.AppendInt(append(event, ','), int64(depth[0]), 10)
		} else {
			event = append(event, ",null"...)
		}
		event = judgeStrconv.AppendInt(append(event, ','), int64(stack), 10)
		judge.event = append(event, judgePlace(judge.callers[0])...)
		judgeRecord(judge.event)
	}
	if judge.cutOff && judge.tries >= judge.maxEvents {
		judgeEnd("cut null\n")
	}
}

func judgePlace(counter uintptr) []byte {
	if judge.places[counter] == nil {
		frame, _ := judgeRuntime.CallersFrames([]uintptr{counter}).Next()
		line := "," + judgeStrconv.Itoa(frame.Line) + "]"
		judge.places[counter] = append(judgeQuote([]byte{','}, frame.File), line...)
	}
	return judge.places[counter]
}

func judgeRecord(event []byte) {
	if len(judge.batch) > 0 {
		judge.batch = append(judge.batch, ',')
	}
	if number, known := judge.numbers[string(event)]; known {
		judge.batch = judgeStrconv.AppendInt(judge.batch, int64(number), 10)
	} else {
		number = len(judge.numbers)
		judge.numbers[string(event)] = number
		judge.batch = append(judge.batch, event...)
	}
	if len(judge.batch) > 1<<15 {
		judgeFlush(judgeChannel)
	}
}

func judgeFlush(channel *judgeOS.File) {
	channel.WriteString("trace [" + string(judge.batch) + "]\n")
	judge.batch = judge.batch[:0]
}

func judgeAccount(channel *judgeOS.File) {
	judgeFlush(channel)
	seconds := judgeStrconv.FormatFloat(judgeTime.Since(judge.started).Seconds(), 'f', 6, 64)
	channel.WriteString("tries " + judgeStrconv.Itoa(judge.tries) + "\nseconds " + seconds + "\n")
}

func judgeEnd(record string) {
	judgeAccount(judgeChannel)
	judgeChannel.WriteString(record)
	judgeOS.Exit(0)
}

func judgeQuote(out []byte, text string) []byte {
	const digits = "0123456789abcdef"
	out = append(out, '"')
	for _, c := range []byte(text) {
		if c < ' ' || c == '"' || c == '\\' {
			out = append(out, '\\', 'u', '0', '0', digits[c>>4], digits[c&15])
		} else {
			out = append(out, c)
		}
	}
	return append(out, '"')
}

// A struct is the list of its fields, so that struct{ row, column int } is a pair.
func judgeJSON(out []byte, value judgeReflect.Value, depth int) []byte {
	list := func(count int, item func(int) judgeReflect.Value) []byte {
		out = append(out, '[')
		for i := 0; i < count; i++ {
			if i > 0 {
				out = append(out, ',')
			}
			out = judgeJSON(out, item(i), depth-1)
		}
		return append(out, ']')
	}
	switch kind := value.Kind(); {
	case kind == judgeReflect.Invalid:
		return append(out, "null"...)
	case kind == judgeReflect.Bool:
		return judgeStrconv.AppendBool(out, value.Bool())
	case kind >= judgeReflect.Int && kind <= judgeReflect.Int64:
		return judgeStrconv.AppendInt(out, value.Int(), 10)
	case kind >= judgeReflect.Uint && kind <= judgeReflect.Uint64:
		return judgeStrconv.AppendUint(out, value.Uint(), 10)
	case kind == judgeReflect.String:
		return judgeQuote(out, value.String())
	case depth <= 0:
	case kind == judgeReflect.Ptr || kind == judgeReflect.Interface:
		return judgeJSON(out, value.Elem(), depth-1)
	case kind == judgeReflect.Slice || kind == judgeReflect.Array:
		return list(value.Len(), value.Index)
	case kind == judgeReflect.Struct:
		return list(value.NumField(), value.Field)
	case kind == judgeReflect.Map && judge.exact:
		out = append(out, `{"dict":[`...)
		for i, key := range value.MapKeys() {
			if i > 0 {
				out = append(out, ',')
			}
			out = judgeJSON(append(judgeJSON(out, key, 3), ','), value.MapIndex(key), depth-1)
		}
		return append(out, "]}"...)
	case kind == judgeReflect.Map:
		out = append(out, '{')
		for i, key := range value.MapKeys() {
			if i > 0 {
				out = append(out, ',')
			}
			name := judgeJSON(nil, key, 0)
			if name[0] != '"' {
				name = judgeQuote(nil, string(name))
			}
			out = judgeJSON(append(append(out, name...), ':'), value.MapIndex(key), depth-1)
		}
		return append(out, '}')
	}
	return judgeQuote(out, "<"+value.Type().String()+">")
}

func judgeNumber() int {
	line, _ := judgeInput.ReadSlice('\n')
	number, _ := judgeStrconv.Atoi(string(line[:len(line)-1]))
	return number
}

// The input is written by encode, in compiled.py.
func judgeRead(into judgeReflect.Value) judgeReflect.Value {
	switch into.Kind() {
	case judgeReflect.Int:
		into.SetInt(int64(judgeNumber()))
	case judgeReflect.String:
		text := make([]byte, judgeNumber())
		judgeIO.ReadFull(judgeInput, text)
		into.SetString(string(text))
	case judgeReflect.Slice:
		size := judgeNumber()
		into.Set(judgeReflect.MakeSlice(into.Type(), size, size))
		fallthrough
	case judgeReflect.Array:
		for i := 0; i < into.Len(); i++ {
			judgeRead(into.Index(i))
		}
	case judgeReflect.Map:
		into.Set(judgeReflect.MakeMap(into.Type()))
		for left := judgeNumber(); left > 0; left-- {
			key := judgeRead(judgeReflect.New(into.Type().Key()).Elem())
			into.SetMapIndex(key, judgeRead(judgeReflect.New(into.Type().Elem()).Elem()))
		}
	}
	return into
}

func judgeFits(function judgeReflect.Type, arguments []judgeReflect.Value) bool {
	if function.NumIn() != len(arguments) {
		return false
	}
	for i, argument := range arguments {
		if !argument.Type().AssignableTo(function.In(i)) {
			return false
		}
	}
	return true
}

// Each of blanks points to an empty value of one parameter's type. Bit i of inPlace is set if
// argument i is to be sent back.
func judgeMain(functions map[string]interface{}, inPlace int, blanks ...interface{}) {
	function := judgeReflect.ValueOf(functions[judgeOS.Args[1]])
	var arguments []judgeReflect.Value
	for _, blank := range blanks {
		arguments = append(arguments, judgeReflect.ValueOf(blank).Elem())
	}
	if !judgeFits(function.Type(), arguments) || function.Type().NumOut()+inPlace == 0 {
		judgeEnd("wrong_signature null\n")
	}
	judgeWatchTheClock(judgeChannel)

	judgeChannel.WriteString("ready\n")
	maxEvents, cutOff, exact := judgeNumber(), judgeNumber(), judgeNumber()
	for _, argument := range arguments {
		judgeRead(argument)
	}
	judge.numbers, judge.places = map[string]int{}, map[uintptr][]byte{}
	judge.maxEvents, judge.cutOff, judge.exact = maxEvents, cutOff == 1, exact == 1
	judge.tries, judge.started = 0, judgeTime.Now()
	defer judgeAccount(judgeChannel) // Reached only by a panic.
	results := function.Call(arguments)
	answer := []byte("null")
	notFound := len(results) == 2 && results[1].Kind() == judgeReflect.Bool && !results[1].Bool()
	if len(results) > 0 && !notFound {
		answer = judgeJSON(nil, results[0], 8)
	}
	changed := []interface{}{}
	for i, argument := range arguments {
		if inPlace>>i&1 == 1 {
			changed = append(changed, argument.Interface())
		}
	}
	judge.Lock()
	judgeChannel.WriteString("changed " + string(judgeJSON(nil, judgeReflect.ValueOf(changed), 10)) + "\n")
	judgeEnd("answer " + string(answer) + "\n")
}
