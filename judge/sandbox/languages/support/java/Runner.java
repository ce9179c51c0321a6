package judge_support;

import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.concurrent.Semaphore;
import java.util.stream.*;

/**
 * Calls a Java solver. Given the name of a method, it makes one call and ends.
 *
 * <p>Given none, the JVM is shared (see Sharing). It reads a name on a line, makes that call with
 * new classes on a new thread, writes `done`, and waits for the next name. For an adapter it is
 * given `--program` and the two files of ProgramRunner.
 */
public class Runner extends Thread {
    /** As in inside/records.py. */
    private static final int NEEDS_OWN_PROCESS = 75;
    private static final long STACK_BYTES = 32 << 20, GARBAGE_BYTES = 48 << 20;
    /** For a search that was cut off. One that catches Throwable may never stop. */
    private static final long UNWIND_MILLISECONDS = 250;
    private static final int FRAMES_SENT = 12;

    private static final Input input = new Input(new FileInputStream(FileDescriptor.in));
    private static final Semaphore ends = new Semaphore(0);
    private static final OutputStream printed = new BufferedOutputStream(new FileOutputStream(FileDescriptor.err)) {
        @Override public void close() {}
    };
    static Program program;
    static boolean shared;
    static volatile Runner current;
    /** Held back, so that a full heap can still be reported. */
    private static byte[] reserve = new byte[1 << 18];

    private final String name;
    private volatile boolean reusable = true;

    Runner(String name) {
        super(null, null, "main", STACK_BYTES);
        this.name = name;
    }

    public static void main(String[] arguments) throws Exception {
        program = Program.read(System.getProperty("java.class.path"));
        shared = arguments.length == 0;
        listenForTheEnd();
        warmUp();
        if (arguments.length == 3) {
            current = new ProgramRunner(arguments[1], arguments[2]);
            current.start();
            return;
        }
        Runtime runtime = Runtime.getRuntime();
        while (true) {
            current = new Runner(shared ? input.line() : arguments[0]);
            if (runtime.totalMemory() - runtime.freeMemory() > GARBAGE_BYTES) System.gc();
            PrintStream out = new PrintStream(printed, false, StandardCharsets.UTF_8);
            System.setOut(out);
            System.setErr(out);
            System.setIn(new ByteArrayInputStream(new byte[0]));
            Tracer.start(0, false);
            current.start();
            ends.acquireUninterruptibly();
            if (shared) current.join(UNWIND_MILLISECONDS);
            if (!shared || current.isAlive() || !current.reusable) runtime.halt(0);
            flushPrinted();
            Tracer.send("done");
        }
    }

    /** The first lambda and the first stream of a JVM take longer than most searches. */
    private static void warmUp() {
        Map<Integer, List<Integer>> groups = IntStream.range(0, 4).boxed().filter(i -> i > 0)
            .sorted(Comparator.comparingInt(i -> -i)).collect(Collectors.groupingBy(i -> i % 2));
        Json.write(new StringBuilder(), groups, 3, false);
    }

    private static void listenForTheEnd() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (current != null) current.exited();
        }));
        try {
            sun.misc.Signal.handle(new sun.misc.Signal("XCPU"), signal -> {
                current.reusable = false;
                current.report("\"stopped\":true", current.getStackTrace());
                Runtime.getRuntime().halt(0);
            });
        } catch (IllegalArgumentException noSuchSignal) {
            // Windows has no supervisor to send it either.
        }
    }

    @Override public void run() {
        try {
            call();
        } catch (Throwable thrown) {
            fail(thrown);
        } finally {
            // If even the report failed, nothing else would end the call.
            if (!Tracer.ended) Runtime.getRuntime().halt(1);
        }
    }

    void exited() { report("\"exit\":true", getStackTrace()); }

    private void call() throws IOException, ReflectiveOperationException {
        List<Entry> entries = Entry.find(program, program.load(shared), name);
        if (entries.size() != 1) {
            List<String> classes = new ArrayList<>();
            for (Entry entry : entries) classes.add(entry.owner().getName());
            String ambiguous = "crash " + json(Map.of("entry", name, "classes", classes), false);
            Tracer.end(entries.isEmpty() ? "wrong_signature null" : ambiguous);
            return;
        }
        entries.get(0).prepare();
        flushPrinted();
        Tracer.send("ready");
        int maxEvents = input.number();
        boolean cutOff = input.number() == 1, exact = input.number() == 1;
        Tracer.start(maxEvents, cutOff);
        List<Object> changed = new ArrayList<>();
        String answer = json(entries.get(0).call(input, changed), exact);
        Tracer.end("changed " + json(changed, exact) + "\nanswer " + answer);
    }

    void fail(Throwable thrown) {
        while (thrown.getCause() != null && isWrapper(thrown)) thrown = thrown.getCause();
        if (thrown instanceof Tracer.CutOff) return;
        // It may have struck inside the JDK, or left input unread.
        reusable = !(thrown instanceof Error);
        if (thrown instanceof OutOfMemoryError) reserve = null;
        String text = thrown.getMessage() == null ? "" : thrown.getMessage();
        boolean isFull = thrown instanceof OutOfMemoryError && !text.contains("native thread");
        String facts = isFull ? "\"limit\":\"memory\""
            : thrown instanceof Json.TooLarge ? "\"limit\":\"records\""
            : "\"exception\":" + json(thrown.getClass().getName(), false)
                + ",\"text\":" + json(text.substring(0, Math.min(text.length(), 1000)), false);
        report(facts, thrown.getStackTrace());
    }

    private static boolean isWrapper(Throwable thrown) {
        return thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError
            || thrown instanceof java.util.concurrent.ExecutionException;
    }

    /** `read_crash` in java_crashes.py puts it into words. */
    private void report(String facts, StackTraceElement[] stack) {
        Set<List<Object>> seen = new HashSet<>();
        Deque<List<Object>> frames = new ArrayDeque<>();
        for (StackTraceElement frame : stack) {
            String path = program.paths.get(frame.getClassName());
            if (path == null || frames.size() == FRAMES_SENT) continue;
            List<Object> place = List.of(path, frame.getLineNumber(), frame.getMethodName());
            if (seen.add(place)) frames.addFirst(place);
        }
        Tracer.end("crash {" + facts + ",\"frames\":" + json(frames, false) + "}");
    }

    private static String json(Object value, boolean exact) {
        StringBuilder out = new StringBuilder();
        Json.write(out, value, 9, exact);
        return out.toString();
    }

    static void callEnded() { ends.release(); }

    static void flushPrinted() {
        try {
            printed.flush();
        } catch (IOException closed) {
            // The solver closed it, and loses only what it printed.
        }
    }

    static void askForOwnJvm() { Runtime.getRuntime().halt(Tracer.ended ? 0 : NEEDS_OWN_PROCESS); }
}
