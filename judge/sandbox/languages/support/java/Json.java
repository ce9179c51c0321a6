package judge_support;

import java.lang.reflect.*;
import java.util.*;
import java.util.stream.BaseStream;

/** Writes what a solver returns or traces. */
final class Json {
    /** limits.RECORD_BYTES. An endless iterator stops here. */
    private static final int LONGEST = 32 << 20;

    static final class TooLarge extends Error {}

    static void quote(StringBuilder out, String text) {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                out.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
            } else {
                out.append(c);
            }
        }
        out.append('"');
    }

    /** `exact` tags each map, so that its keys need not be text: see inside/values.py. */
    static void write(StringBuilder out, Object value, int depth, boolean exact) {
        if (out.length() > LONGEST) throw new TooLarge();
        if (value instanceof Integer) out.append((int) (Integer) value);
        else if (value instanceof CharSequence || value instanceof Character) quote(out, value.toString());
        else if (value == null || value instanceof Boolean) out.append(value);
        else if (value instanceof Number && !isStudents(value.getClass())) out.append(value);
        else if (value instanceof Enum) quote(out, ((Enum<?>) value).name());
        else if (value instanceof int[]) numbers(out, (int[]) value);
        else if (depth > 0 && value instanceof Optional) write(out, ((Optional<?>) value).orElse(null), depth - 1, exact);
        else if (depth > 0 && value instanceof Map) map(out, (Map<?, ?>) value, depth, exact);
        else {
            Iterator<?> items = depth > 0 ? items(value) : null;
            if (items == null) {
                quote(out, "<" + value.getClass().getSimpleName() + ">");
                return;
            }
            out.append('[');
            for (String comma = ""; items.hasNext(); comma = ",") write(out.append(comma), items.next(), depth - 1, exact);
            out.append(']');
        }
    }

    private static void numbers(StringBuilder out, int[] numbers) {
        out.append('[');
        for (int i = 0; i < numbers.length; i++) (i > 0 ? out.append(',') : out).append(numbers[i]);
        out.append(']');
    }

    private static void map(StringBuilder out, Map<?, ?> map, int depth, boolean exact) {
        out.append(exact ? "{\"dict\":[" : "{");
        String comma = "";
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            StringBuilder key = new StringBuilder();
            write(key, entry.getKey(), 3, exact);
            out.append(comma);
            if (exact || key.charAt(0) == '"') out.append(key);
            else quote(out, key.toString());
            write(out.append(exact ? ',' : ':'), entry.getValue(), depth - 1, exact);
            comma = ",";
        }
        out.append(exact ? "]}" : "}");
    }

    private static Iterator<?> items(Object value) {
        if (value instanceof Iterable) return ((Iterable<?>) value).iterator();
        if (value instanceof Object[]) return Arrays.asList((Object[]) value).iterator();
        if (value instanceof Iterator) return (Iterator<?>) value;
        if (value instanceof BaseStream) return ((BaseStream<?, ?>) value).iterator();
        List<Object> items = new ArrayList<>();
        Class<?> type = value.getClass();
        if (type.isArray()) {
            for (int i = 0; i < Array.getLength(value); i++) items.add(Array.get(value, i));
        } else if (value instanceof Map.Entry) {
            items.add(((Map.Entry<?, ?>) value).getKey());
            items.add(((Map.Entry<?, ?>) value).getValue());
        } else if (isStudents(type) || type.getName().equals("java.awt.Point")) {
            // An object is the list of its fields, so that `record Cell(int row, int column)` is a pair.
            for (Field field : type.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) || field.isSynthetic()) continue;
                try {
                    field.setAccessible(true);
                    items.add(field.get(value));
                } catch (IllegalAccessException impossible) {
                    throw new IllegalStateException(impossible);
                }
            }
        } else {
            return null;
        }
        return items.iterator();
    }

    private static boolean isStudents(Class<?> type) { return !type.getModule().isNamed(); }
}
