package judge_support;

import java.io.*;
import java.lang.reflect.*;

/** Runs the student's own `main` for an adapter. inside/runtime_program.py is the other side. */
final class ProgramRunner extends Runner {
    private final String requestPath, recordsPath;

    ProgramRunner(String requestPath, String recordsPath) {
        super("main");
        this.requestPath = requestPath;
        this.recordsPath = recordsPath;
    }

    @Override public void run() {
        try {
            Tracer.channel = new FileOutputStream(recordsPath, true);
            Tracer.start(0, false);
            Method main = findMain();
            // All until here is start-up. The request is a named pipe, so this waits for the adapter.
            Input request = new Input(new FileInputStream(requestPath));
            int maxEvents = request.number();
            boolean cutOff = request.number() == 1;
            String[] arguments = new String[request.number()];
            for (int i = 0; i < arguments.length; i++) arguments[i] = request.text();
            Tracer.start(maxEvents, cutOff);
            main.setAccessible(true);
            main.invoke(receiver(main), main.getParameterCount() == 0 ? new Object[0] : new Object[] {arguments});
        } catch (Throwable thrown) {
            try {
                fail(thrown);
            } finally {
                Runtime.getRuntime().halt(1);
            }
        }
    }

    /** For a whole program, System.exit is a way to finish. */
    @Override void exited() { Tracer.end(""); }

    private static Method findMain() throws NoSuchMethodException {
        Method found = null;
        for (Class<?> type : program.load(false)) {
            if (!program.paths.get(type.getName()).equals(program.target)) continue;
            for (Method method : type.getDeclaredMethods()) {
                if (rank(method) > (found == null ? 0 : rank(found))) found = method;
            }
        }
        if (found == null) throw new NoSuchMethodException("public static void main(String[] args)");
        return found;
    }

    private static int rank(Method method) {
        Class<?>[] types = method.getParameterTypes();
        if (!method.getName().equals("main") || types.length > 1) return 0;
        if (types.length == 1 && types[0] != String[].class) return 0;
        return 1 + 2 * types.length + (Modifier.isPublic(method.getDeclaringClass().getModifiers()) ? 1 : 0);
    }

    /** From Java 25, `main` need not be static. */
    private static Object receiver(Method main) throws ReflectiveOperationException {
        if (Modifier.isStatic(main.getModifiers())) return null;
        Constructor<?> constructor = main.getDeclaringClass().getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }
}
