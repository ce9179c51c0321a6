package judge_support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import java.io.*;
import java.net.URI;
import java.nio.file.Files;
import java.util.*;
import java.util.zip.*;
import javax.tools.*;

/**
 * Compiles a submission into solver.exe, a jar of this package and of one Program.
 *
 * <p>It reads the file "sources", which java.py writes, and runs none of the student's code.
 * Like the rest of this package, it keeps to Java 11.
 */
public final class Builder {
    private static final int ERRORS_SHOWN = 10;
    private static final List<String> OPTIONS = List.of(
        "-g", "-proc:none", "-nowarn", "-Xlint:none", "-implicit:none",
        // Otherwise each + of strings is linked at its first use, in the student's time.
        "-XDstringConcat=inline");

    private static final class Source extends SimpleJavaFileObject {
        final String path, original;
        String text;

        Source(int number, String path, String text) {
            // From Java 25 a file may hold bare methods, whose class is named after it.
            super(URI.create("source:///Source" + number + ".java"), Kind.SOURCE);
            this.path = path;
            this.original = this.text = text;
        }

        @Override public CharSequence getCharContent(boolean ignoreErrors) { return text; }

        /** A public class may be in a file of any name, since uploads are often renamed. */
        @Override public boolean isNameCompatible(String name, Kind kind) { return !name.endsWith("-info"); }
    }

    public static void main(String[] arguments) throws Exception {
        Input input = new Input(new FileInputStream("sources"));
        Program program = new Program(input.text());
        List<Source> sources = new ArrayList<>();
        for (int left = input.number(); left > 0; left--) {
            sources.add(new Source(sources.size(), input.text(), input.text()));
        }
        File support = new File(Builder.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        if (!sources.isEmpty()) compile(sources, support, program);
        Sharing.addGuardedClasses(program);
        write(program, new File(support, "judge_support"));
    }

    private static void compile(List<Source> sources, File support, Program program) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        StandardJavaFileManager disk = compiler.getStandardFileManager(found, Locale.ROOT, UTF_8);
        disk.setLocation(StandardLocation.CLASS_PATH, List.of(support));
        JavaFileManager memory = new ForwardingJavaFileManager<JavaFileManager>(disk) {
            @Override public JavaFileObject getJavaFileForOutput(
                    Location location, String name, JavaFileObject.Kind kind, FileObject source) {
                return new SimpleJavaFileObject(URI.create("class:///output"), kind) {
                    @Override public OutputStream openOutputStream() {
                        return new ByteArrayOutputStream() {
                            @Override public void close() {
                                program.classes.put(name, toByteArray());
                                program.paths.put(name, ((Source) source).path);
                            }
                        };
                    }
                };
            }
        };

        JavacTask parser = (JavacTask) compiler.getTask(null, memory, found, OPTIONS, null, sources);
        List<CompilationUnitTree> units = new ArrayList<>();
        for (CompilationUnitTree unit : parser.parse()) units.add(unit);
        stopAtErrors(found);
        Instrumenter instrumenter = new Instrumenter(Trees.instance(parser).getSourcePositions(), units);
        for (int i = 0; i < units.size(); i++) {
            Source source = sources.get(i);
            source.text = instrumenter.rewrite(units.get(i), source.path, source.text);
        }
        boolean compiled = compiler.getTask(null, memory, found, OPTIONS, null, sources).call();
        stopAtErrors(found);
        if (!compiled) System.exit(1);
    }

    private static void stopAtErrors(DiagnosticCollector<JavaFileObject> found) {
        PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        int errors = 0;
        for (Diagnostic<? extends JavaFileObject> each : found.getDiagnostics()) {
            if (each.getKind() != Diagnostic.Kind.ERROR || ++errors > ERRORS_SHOWN) continue;
            // "cannot find symbol" names the symbol only on its second line.
            String message = each.getMessage(Locale.ROOT).replaceFirst("\\R\\s*symbol:\\s*", ": ");
            if (each.getSource() instanceof Source && each.getLineNumber() > 0) {
                Source source = (Source) each.getSource();
                String[] lines = source.original.split("\r\n|\r|\n", -1);
                int line = (int) Math.min(each.getLineNumber(), lines.length);
                out.println(source.path + ":" + line + ": error: " + message);
                out.println("    " + lines[line - 1].trim());
            } else {
                out.println("error: " + message);
            }
        }
        if (errors > 0) System.exit(1);
    }

    private static void write(Program program, File support) throws IOException {
        try (ZipOutputStream jar = new ZipOutputStream(new BufferedOutputStream(new FileOutputStream("solver.exe")))) {
            jar.setLevel(Deflater.NO_COMPRESSION);
            for (File file : support.listFiles()) {
                jar.putNextEntry(new ZipEntry("judge_support/" + file.getName()));
                jar.write(Files.readAllBytes(file.toPath()));
            }
            jar.putNextEntry(new ZipEntry(Program.ENTRY));
            program.write(new DataOutputStream(jar));
        }
    }
}
