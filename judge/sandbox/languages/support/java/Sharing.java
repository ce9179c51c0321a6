package judge_support;

import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.regex.Pattern;

/**
 * What lets calls share one JVM.
 *
 * <p>A new class loader resets the student's static fields, but not the JDK's. So in a shared JVM
 * the student's code may use only the parts of the JDK listed here. They keep nothing for a later
 * call, start no thread, open no file and cannot look into memory. Every other field and method
 * that the code names is redirected to the class GUARD. The JVM asks for that class only when such
 * a line is reached, and the call is then made again, unguarded, in a JVM of its own.
 */
final class Sharing {
    static final String GUARD = "judge_support.NeedsOwnJvm";

    private static final Pattern CLASSES = Pattern.compile(String.join("|",
        "\\[.*",
        "java/lang/(Object|String(Builder|Buffer)?|CharSequence|Boolean|Byte|Character|Short|Integer|Long|Float"
            + "|Double|Number|Math|StrictMath|Enum|Record|Comparable|Iterable|Runnable|Cloneable|AutoCloseable"
            + "|Appendable|Throwable|StackTraceElement|ThreadLocal|IO|annotation/Annotation)",
        "java/(lang|util|io|util/concurrent)/\\w*(Exception|Error)",
        // What lambdas, records and switches are linked by. Nothing else can get their arguments.
        "java/lang/invoke/(LambdaMetafactory|StringConcatFactory|ConstantBootstraps)",
        "java/lang/runtime/(ObjectMethods|SwitchBootstraps)",
        "java/util/(\\w*(List|Set|Map|Queue|Deque|Collection|Iterator|Statistics)(\\$\\w+)?|Arrays|Collections"
            + "|Objects|Optional\\w*|Comparator|Stack|Vector|Hashtable|Enumeration|Random|SplittableRandom"
            + "|RandomAccess|Scanner|StringJoiner|StringTokenizer|Locale|Date)",
        "java/util/(function|regex|concurrent/atomic)/(?!\\w*Updater)\\w+",
        "java/util/stream/((Base|Int|Long|Double)?Stream(\\$Builder)?|Collectors?)",
        "java/util/concurrent/(ThreadLocalRandom|TimeUnit|Callable|Concurrent\\w+|CopyOnWrite\\w+)",
        "java/math/\\w+", "java/text/(Decimal|Number)Format", "java/time/(Instant|Duration)",
        "java/io/(Serializable|Closeable|Print(Stream|Writer)|(Buffered|String)?(Reader|Writer)|InputStreamReader"
            + "|OutputStreamWriter|(Buffered|ByteArray)?(In|Out)putStream|StreamTokenizer)",
        "java/nio/charset/StandardCharsets", "java/awt/Point"));
    private static final Pattern MEMBERS = Pattern.compile(String.join("|",
        "java/lang/System\\.(in|out|err|nanoTime|currentTimeMillis|arraycopy|lineSeparator|identityHashCode"
            + "|getProperty|getenv|gc)",
        "java/lang/Class\\.(getName|getSimpleName|desiredAssertionStatus|isInstance|cast)",
        "java/lang/Runtime\\.(getRuntime|(total|free|max)Memory|availableProcessors|gc)",
        "java/lang/Thread\\.(currentThread|isInterrupted|interrupted|sleep|getName|getStackTrace)",
        "judge_support/Tracer\\.(trace|depth)"));
    /** Of the classes above, and of the student's classes that inherit from them. */
    private static final Pattern EXCEPTIONS = Pattern.compile(String.join("|",
        ".*\\.(intern|parallel(|Stream|Sort|Prefix|SetAll|Multiply))\\(.*", "java/util/Locale\\.setDefault.*",
        ".*\\.(forEach|reduce|search)\\w*\\(JLjava/util/function/.*",  // ConcurrentHashMap's, in parallel
        "java/io/Print\\w+\\.<init>\\(Ljava/(lang/String|io/File);.*"));

    private final Map<String, ClassFile> own = new HashMap<>();

    static void addGuardedClasses(Program program) throws IOException {
        Sharing sharing = new Sharing();
        for (byte[] bytes : program.classes.values()) {
            ClassFile file = new ClassFile(bytes);
            sharing.own.put(file.name, file);
        }
        for (ClassFile file : sharing.own.values()) {
            program.guarded.put(file.name.replace('/', '.'), sharing.guarded(file));
        }
    }

    /** A class inherits all that its parents can do, and its `finalize` runs after the call. */
    private boolean isAllowed(String name) {
        ClassFile file = own.get(name);
        if (file == null) return CLASSES.matcher(name).matches();
        for (String parent : file.parents) if (!isAllowed(parent)) return false;
        return !Arrays.asList(file.texts).contains("finalize");
    }

    private byte[] guarded(ClassFile file) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(file.bytes.array().clone());
        int count = file.texts.length;
        if (count + 2 > 0xFFFF) return new byte[0];
        boolean allowedItself = isAllowed(file.name);
        for (int at : file.members) {
            int nameAndType = file.offsets[file.number(at + 2)];
            String owner = file.className(at), member = owner + "." + file.texts[file.number(nameAndType)];
            boolean allowed = allowedItself && (isAllowed(owner) || MEMBERS.matcher(member).matches());
            if (!allowed || EXCEPTIONS.matcher(member + file.texts[file.number(nameAndType + 2)]).matches()) {
                bytes.putShort(at, (short) (count + 1));
            }
        }
        bytes.putShort(8, (short) (count + 2));
        ByteArrayOutputStream result = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(result);
        out.write(bytes.array(), 0, file.poolEnd);
        out.writeByte(ClassFile.UTF8);
        out.writeUTF(GUARD.replace('.', '/'));
        out.writeByte(ClassFile.CLASS);
        out.writeShort(count);
        out.write(bytes.array(), file.poolEnd, bytes.capacity() - file.poolEnd);
        return result.toByteArray();
    }

    /** The constant pool and the parents of a class: chapter 4 of the JVM's specification. */
    private static final class ClassFile {
        static final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, INTERFACE_METHOD = 11;
        /** Of each kind of constant, after its tag. */
        static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

        final ByteBuffer bytes;
        final String[] texts;
        final int[] offsets;
        final List<Integer> members = new ArrayList<>();
        final List<String> parents = new ArrayList<>();
        final String name;
        final int poolEnd;

        ClassFile(byte[] data) throws IOException {
            bytes = ByteBuffer.wrap(data);
            texts = new String[number(8)];
            offsets = new int[texts.length];
            int at = 10;
            for (int i = 1; i < texts.length; i++) {
                int tag = data[at++];
                offsets[i] = at;
                if (tag == UTF8) {
                    texts[i] = new DataInputStream(new ByteArrayInputStream(data, at, data.length - at)).readUTF();
                    at += number(at);
                }
                if (tag >= FIELD && tag <= INTERFACE_METHOD) members.add(at);
                if (tag == LONG || tag == DOUBLE) i++;
                at += SIZES[tag];
            }
            poolEnd = at;
            name = className(at + 2);
            parents.add(className(at + 4));
            for (int i = 0; i < number(at + 6); i++) parents.add(className(at + 8 + 2 * i));
        }

        int number(int at) { return bytes.getChar(at); }

        String className(int at) { return texts[number(offsets[number(at)])]; }
    }
}
