// The judge's side of a Go solver. It takes the place of the starter's judge_trace.go.
//
// Every name here begins with "judge", imports too, so that none clashes with a student's.
package main

import (
	judgeBufio "bufio"
	judgeOS "os"
	judgeSignal "os/signal"
	judgeReflect "reflect"
	judgeRuntime "runtime"
	judgeDebug "runtime/debug"
	judgeStrconv "strconv"
	judgeStrings "strings"
	judgeSync "sync"
	judgeSyscall "syscall"
	judgeTime "time"
)

// This file is initialised first, so whatever the solver prints goes to standard error.
var judgeInput, judgeChannel = judgeTakeStreams()

func judgeTakeStreams() (*judgeBufio.Reader, *judgeOS.File) {
	input, channel := judgeOS.Stdin, judgeOS.Stdout
	empty, closed, _ := judgeOS.Pipe()
	closed.Close()
	judgeOS.Stdin, judgeOS.Stdout = empty, judgeOS.Stderr
	judgeDebug.SetMaxStack(32 << 20)
	return judgeBufio.NewReader(input), channel
}

var judge struct {
	judgeSync.Mutex
	cutOff           bool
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
		event := judgeJSON(append(judge.event[:0], '['), judgeReflect.ValueOf(variable), 0)
		event = judgeJSON(append(event, ','), judgeReflect.ValueOf(value), 0)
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
		judgeFlush()
	}
}

func judgeFlush() {
	judgeChannel.WriteString("trace [" + string(judge.batch) + "]\n")
	judge.batch = judge.batch[:0]
}

func judgeAccount() {
	judgeFlush()
	seconds := judgeStrconv.FormatFloat(judgeTime.Since(judge.started).Seconds(), 'f', 6, 64)
	judgeChannel.WriteString("tries " + judgeStrconv.Itoa(judge.tries) + "\nseconds " + seconds + "\n")
}

func judgeEnd(record string) {
	judgeAccount()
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

func judgeLine() string {
	line, _ := judgeInput.ReadString('\n')
	return judgeStrings.TrimSuffix(line, "\n")
}

func judgeNumbers() (numbers []int) {
	for _, word := range judgeStrings.Fields(judgeLine()) {
		number, _ := judgeStrconv.Atoi(word)
		numbers = append(numbers, number)
	}
	return numbers
}

func judgeArguments(kind string) []interface{} {
	sizes := judgeNumbers()
	if kind == "queens" {
		return []interface{}{sizes[0]}
	}
	regions, colors := make([]string, sizes[0]), make([]string, sizes[1])
	for _, names := range [][]string{regions, colors} {
		for i := range names {
			names[i] = judgeLine()
		}
	}
	neighbors := map[string][]string{}
	for _, region := range regions {
		neighbors[region] = []string{}
		for _, other := range judgeNumbers() {
			neighbors[region] = append(neighbors[region], regions[other])
		}
	}
	return []interface{}{regions, neighbors, colors}
}

func judgeFits(function judgeReflect.Type, arguments []interface{}) bool {
	if function.NumIn() != len(arguments) || function.NumOut() == 0 {
		return false
	}
	for i, argument := range arguments {
		if !judgeReflect.TypeOf(argument).AssignableTo(function.In(i)) {
			return false
		}
	}
	return true
}

func judgeMain(kind string, functions map[string]interface{}) {
	function := judgeReflect.ValueOf(functions[judgeOS.Args[1]])
	if !judgeFits(function.Type(), map[string][]interface{}{
		"queens":   {0},
		"coloring": {[]string{}, map[string][]string{}, []string{}},
	}[kind]) {
		judgeEnd("misfit null\n")
	}
	outOfTime := make(chan judgeOS.Signal, 1)
	judgeSignal.Notify(outOfTime, judgeSyscall.Signal(24))
	go func() {
		<-outOfTime
		judge.Lock()
		stacks := make([]byte, 1<<13)
		judgeOS.Stderr.Write(append([]byte("\npanic: out of time\n"), stacks[:judgeRuntime.Stack(stacks, true)]...))
		judgeEnd("")
	}()

	judgeChannel.WriteString("ready\n")
	recording := judgeNumbers()
	var arguments []judgeReflect.Value
	for _, argument := range judgeArguments(kind) {
		arguments = append(arguments, judgeReflect.ValueOf(argument))
	}
	judge.numbers, judge.places = map[string]int{}, map[uintptr][]byte{}
	judge.maxEvents, judge.cutOff = recording[0], recording[1] == 1
	judge.tries, judge.started = 0, judgeTime.Now()
	defer judgeAccount() // Reached only by a panic.
	results := function.Call(arguments)
	answer := judgeJSON(nil, results[0], 8)
	if len(results) == 2 && results[1].Kind() == judgeReflect.Bool && !results[1].Bool() {
		answer = []byte("null")
	}
	judge.Lock()
	judgeEnd("answer " + string(answer) + "\n")
}
