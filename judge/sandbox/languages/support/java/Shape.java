package judge_support;

import java.io.IOException;
import java.lang.reflect.*;
import java.text.CharacterIterator;
import java.text.StringCharacterIterator;
import java.util.*;

/** The type of one of the problem's parameters, and the Java types that can hold it. */
final class Shape {
    private static final List<Class<?>>
        NUMBERS = List.of(Integer.class, int.class, long.class, Long.class, short.class, byte.class),
        LISTS = List.of(ArrayList.class, LinkedList.class, ArrayDeque.class, Stack.class, LinkedHashSet.class, TreeSet.class),
        MAPS = List.of(LinkedHashMap.class, TreeMap.class, Hashtable.class);

    /** i for an int and s for a text; L for a list, P for a pair and D for a dict, before their items. */
    private final char kind;
    private final Shape key, item;
    /** Marked with ! before it: the method may answer by changing it. */
    final boolean inPlace;
    /** Marked with ?: the keys of the next parameter, which Java's maps keep in order anyway. */
    final boolean optional;

    static List<Shape> all(String written) {
        List<Shape> shapes = new ArrayList<>();
        CharacterIterator letters = new StringCharacterIterator(written);
        while (letters.current() != CharacterIterator.DONE) shapes.add(new Shape(letters));
        return shapes;
    }

    private Shape(CharacterIterator letters) {
        inPlace = letters.current() == '!';
        optional = letters.current() == '?';
        kind = inPlace || optional ? letters.next() : letters.current();
        letters.next();
        key = kind == 'D' ? new Shape(letters) : null;
        item = Character.isUpperCase(kind) ? new Shape(letters) : null;
    }

    boolean fits(Type type) {
        Class<?> raw = raw(type);
        switch (kind) {
            case 'i': return choose(NUMBERS, raw) != null;
            case 's': return raw.isAssignableFrom(String.class);
            case 'D': return choose(MAPS, raw) != null && key.fits(inner(type, 0)) && item.fits(inner(type, 1));
            default: return (raw.isArray() || choose(LISTS, raw) != null) && item.fits(inner(type, 0));
        }
    }

    @SuppressWarnings("unchecked")
    Object read(Input input, Type type) throws IOException, ReflectiveOperationException {
        Class<?> raw = raw(type);
        if (kind == 's') return input.text();
        int number = kind == 'P' ? 2 : input.number();
        if (kind == 'i') {
            if (raw == long.class || raw == Long.class) return (long) number;
            if (raw == short.class) return (short) number;
            return raw == byte.class ? (Object) (byte) number : (Object) number;
        }
        Type first = inner(type, 0);
        if (kind == 'D') {
            Map<Object, Object> map = (Map<Object, Object>) choose(MAPS, raw).getConstructor().newInstance();
            for (int i = 0; i < number; i++) map.put(key.read(input, first), item.read(input, inner(type, 1)));
            return map;
        }
        if (raw.isArray()) {
            Object array = Array.newInstance(raw.getComponentType(), number);
            for (int i = 0; i < number; i++) Array.set(array, i, item.read(input, first));
            return array;
        }
        Collection<Object> list = (Collection<Object>) choose(LISTS, raw).getConstructor().newInstance();
        for (int i = 0; i < number; i++) list.add(item.read(input, first));
        return list;
    }

    private static Class<?> choose(List<Class<?>> choices, Class<?> wanted) {
        for (Class<?> choice : choices) if (wanted.isAssignableFrom(choice)) return choice;
        return null;
    }

    private static Type bound(Type type) {
        if (type instanceof WildcardType) return bound(((WildcardType) type).getUpperBounds()[0]);
        return type instanceof TypeVariable ? bound(((TypeVariable<?>) type).getBounds()[0]) : type;
    }

    private static Class<?> raw(Type type) {
        type = bound(type);
        if (type instanceof GenericArrayType) return Array.newInstance(raw(inner(type, 0)), 0).getClass();
        return (Class<?>) (type instanceof ParameterizedType ? ((ParameterizedType) type).getRawType() : type);
    }

    /** The type of an array's items, or a type argument. */
    private static Type inner(Type type, int index) {
        type = bound(type);
        if (type instanceof GenericArrayType) return ((GenericArrayType) type).getGenericComponentType();
        if (type instanceof ParameterizedType) return ((ParameterizedType) type).getActualTypeArguments()[index];
        return raw(type).isArray() ? raw(type).getComponentType() : Object.class;
    }
}
