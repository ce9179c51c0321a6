package judge_support;

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** Records tries, and writes the lines that records.py reads. Instrumenter adds the calls of it. */
public final class Tracer {
    private static final long NO_DEPTH = Long.MIN_VALUE;
    private static final int BATCH = 1 << 15;

    /** How many of the student's methods are running. */
    public static int depth;

    /** Unwinds a search that has shown enough. */
    static final class CutOff extends Error {
        CutOff() { super(null, null, false, false); }
    }

    static OutputStream channel = new FileOutputStream(FileDescriptor.out);
    private static final StringBuilder batch = new StringBuilder();
    private static Map<String, Integer> numbers;
    private static long tries, maxEvents, started;
    private static boolean cutOff;
    static volatile boolean ended;

    private Tracer() {}

    public static void trace(String place, Object variable, Object value) { trace(place, variable, value, NO_DEPTH); }

    public static synchronized void trace(String place, Object variable, Object value, long level) {
        if (ended) throw new CutOff();
        if (++tries <= maxEvents) {
            StringBuilder event = new StringBuilder(64).append('[');
            Json.write(event, variable, 3, false);
            Json.write(event.append(','), value, 3, false);
            if (level == NO_DEPTH) event.append(",null");
            else event.append(',').append(level);
            String written = event.append(',').append(depth).append(place).toString();
            Integer number = numbers.putIfAbsent(written, numbers.size());
            if (batch.length() > 0) batch.append(',');
            if (number == null) batch.append(written);
            else batch.append((int) number);
            if (batch.length() > BATCH) flush();
        }
        if (cutOff && tries >= maxEvents) {
            end("cut null");
            if (!Runner.shared) Runtime.getRuntime().halt(0);
            throw new CutOff();
        }
    }

    /** With no events to record, as while a program loads, tries are only counted. */
    static synchronized void start(int events, boolean stopThere) {
        batch.setLength(0);
        numbers = new HashMap<>();
        tries = depth = 0;
        maxEvents = events;
        cutOff = stopThere;
        ended = false;
        started = System.nanoTime();
    }

    /** Only the first end of a call counts. */
    static synchronized void end(String lines) {
        if (ended) return;
        ended = true;
        Runner.flushPrinted();
        flush();
        send("tries " + tries + "\nseconds " + (System.nanoTime() - started) / 1e9 + "\n" + lines);
        Runner.callEnded();
    }

    private static void flush() {
        if (batch.length() > 0) send("trace [" + batch + "]");
        batch.setLength(0);
    }

    static void send(String line) {
        try {
            channel.write((line + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException closed) {
            Runtime.getRuntime().halt(1);
        }
    }
}
