package judge_support;

import java.io.*;
import java.nio.charset.StandardCharsets;

/** Reads numbers and texts as `encode` in compiled.py writes them. */
final class Input {
    private final InputStream in;

    Input(InputStream in) { this.in = new BufferedInputStream(in); }

    String line() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next; (next = in.read()) != '\n'; line.write(next)) {
            if (next < 0) throw new EOFException();
        }
        return line.toString(StandardCharsets.UTF_8);
    }

    void mark() { in.mark(Integer.MAX_VALUE); }

    void reset() throws IOException { in.reset(); }

    int number() throws IOException { return Integer.parseInt(line()); }

    String text() throws IOException { return new String(in.readNBytes(number()), StandardCharsets.UTF_8); }
}
