package judge_support;

import java.io.*;
import java.util.*;

/** A compiled submission. The maps are by the name of each class. */
final class Program {
    static final String ENTRY = "program";

    /** The problem's parameters, as Shape reads them; for ProgramRunner, the path of the main file. */
    final String target;
    final Map<String, byte[]> classes = new TreeMap<>();
    /** For a shared JVM: see Sharing. Empty for a class that is too large to guard. */
    final Map<String, byte[]> guarded = new HashMap<>();
    final Map<String, String> paths = new HashMap<>();

    Program(String target) { this.target = target; }

    void write(DataOutputStream out) throws IOException {
        out.writeUTF(target);
        out.writeInt(classes.size());
        for (String name : classes.keySet()) {
            out.writeUTF(name);
            out.writeUTF(paths.get(name));
            for (byte[] bytes : List.of(classes.get(name), guarded.get(name))) {
                out.writeInt(bytes.length);
                out.write(bytes);
            }
        }
    }

    static Program read(String jarPath) throws IOException {
        try (java.util.zip.ZipFile jar = new java.util.zip.ZipFile(jarPath)) {
            byte[] data = jar.getInputStream(jar.getEntry(ENTRY)).readAllBytes();
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(data));
            Program program = new Program(in.readUTF());
            for (int left = in.readInt(); left > 0; left--) {
                String name = in.readUTF();
                program.paths.put(name, in.readUTF());
                program.classes.put(name, in.readNBytes(in.readInt()));
                program.guarded.put(name, in.readNBytes(in.readInt()));
            }
            return program;
        }
    }

    /** Every class anew, so with fresh static fields. None is initialised yet. */
    List<Class<?>> load(boolean shared) {
        Map<String, byte[]> chosen = shared ? guarded : classes;
        ClassLoader loader = new ClassLoader(Program.class.getClassLoader()) {
            @Override protected synchronized Class<?> loadClass(String name, boolean resolve)
                    throws ClassNotFoundException {
                byte[] bytes = chosen.get(name);
                if (shared && (name.equals(Sharing.GUARD) || (bytes != null && bytes.length == 0))) {
                    Runner.askForOwnJvm();
                }
                if (bytes == null) return super.loadClass(name, resolve);
                Class<?> known = findLoadedClass(name);
                return known != null ? known : defineClass(name, bytes, 0, bytes.length);
            }
        };
        Thread.currentThread().setContextClassLoader(loader);
        List<Class<?>> loaded = new ArrayList<>();
        for (String name : classes.keySet()) {
            try {
                loaded.add(loader.loadClass(name));
            } catch (ClassNotFoundException impossible) {
                throw new IllegalStateException(impossible);
            }
        }
        return loaded;
    }
}
