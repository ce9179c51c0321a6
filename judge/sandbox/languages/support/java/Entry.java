package judge_support;

import java.io.IOException;
import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** A way to call a task's method: the problem's arguments go to it, to its constructor, or to both. */
final class Entry {
    final Method method;
    private final Constructor<?> constructor;
    private final List<Shape> shapes;
    private Object instance;

    private Entry(Method method, Constructor<?> constructor, List<Shape> shapes) {
        this.method = method;
        this.constructor = constructor;
        this.shapes = shapes;
    }

    /** The best way in each class that has one of the best. Several mean that it is unclear. */
    static List<Entry> find(Program program, List<Class<?>> classes, String name) {
        List<Shape> shapes = Shape.all(program.target);
        List<Entry> best = new ArrayList<>();
        for (Class<?> type : classes) {
            for (Entry entry : all(type, name, shapes)) {
                if (!best.isEmpty() && entry.rank(name) > best.get(0).rank(name)) best.clear();
                if (best.isEmpty() || (entry.rank(name) == best.get(0).rank(name) && best.get(best.size() - 1).owner() != type)) {
                    best.add(entry);
                }
            }
        }
        // A class that uses the others is the way in, as a Main that calls a Solver is.
        List<Entry> outermost = new ArrayList<>(best);
        for (Entry user : best.size() > 1 ? best : List.<Entry>of()) {
            String code = new String(program.classes.get(user.owner().getName()), StandardCharsets.UTF_8);
            for (Entry used : best) {
                String mention = used.owner().getName().replace('.', '/');
                int length = mention.getBytes(StandardCharsets.UTF_8).length;
                if (used != user && code.contains((char) length + mention)) outermost.remove(used);
            }
        }
        return outermost.isEmpty() ? best : outermost;
    }

    private static List<Entry> all(Class<?> type, String name, List<Shape> shapes) {
        List<Entry> found = new ArrayList<>();
        boolean inPlace = false;
        for (Shape shape : shapes) inPlace |= shape.inPlace;
        Set<Method> methods = new LinkedHashSet<>(Arrays.asList(type.getDeclaredMethods()));
        for (Class<?> parent = type.getSuperclass(); isAbstract(parent, type); parent = parent.getSuperclass()) {
            for (Method inherited : parent.getDeclaredMethods()) {
                if (!Modifier.isStatic(inherited.getModifiers())) methods.add(inherited);
            }
        }
        for (Method method : methods) {
            if (!loosely(method.getName()).equals(loosely(name)) || method.isSynthetic()) continue;
            if (!inPlace && (method.getReturnType() == void.class || method.getReturnType() == boolean.class)) continue;
            boolean takesAll = takes(method, shapes);
            if (Modifier.isStatic(method.getModifiers())) {
                if (takesAll) found.add(new Entry(method, null, shapes));
            } else if (!Modifier.isAbstract(type.getModifiers()) && !type.isEnum()) {
                for (Constructor<?> constructor : type.getDeclaredConstructors()) {
                    if (takes(constructor, shapes) ? takesAll || method.getParameterCount() == 0
                            : takesAll && constructor.getParameterCount() == 0) {
                        found.add(new Entry(method, constructor, shapes));
                    }
                }
            }
        }
        // Reflection lists methods in no fixed order.
        if (found.size() > 1) found.sort(Comparator.comparing(entry -> entry.method + " " + entry.constructor));
        return found;
    }

    private static boolean isAbstract(Class<?> parent, Class<?> child) {
        return parent != null && parent.getClassLoader() == child.getClassLoader() && Modifier.isAbstract(parent.getModifiers());
    }

    /** Java spells `find_all` as `findAll`. */
    private static String loosely(String name) { return name.replace("_", "").toLowerCase(Locale.ROOT); }

    private static boolean takes(Executable code, List<Shape> shapes) {
        Type[] types = code.getGenericParameterTypes();
        int next = 0;
        for (Shape shape : shapes) {
            if (shape.optional && types.length < shapes.size()) continue;
            if (next == types.length || !shape.fits(types[next++])) return false;
        }
        return next == code.getParameterCount();
    }

    Class<?> owner() { return constructor == null ? method.getDeclaringClass() : constructor.getDeclaringClass(); }

    private boolean constructorTakesInput() { return constructor != null && constructor.getParameterCount() > 0; }

    /** A helper of the same name is mostly private, and takes a row where the entry takes none. */
    private int rank(String name) {
        boolean[] merits = {
            method.getName().equals(name),
            !Modifier.isPrivate(method.getModifiers()),
            Modifier.isPublic(method.getModifiers()),
            !constructorTakesInput(),
            method.getParameterCount() == 0,
            owner().getEnclosingClass() == null,
            method.getParameterCount() == shapes.size(),
        };
        int rank = 0;
        for (boolean merit : merits) rank = 2 * rank + (merit ? 1 : 0);
        return rank;
    }

    /** All that needs no input, and so is not timed. */
    void prepare() throws ReflectiveOperationException {
        Class.forName(owner().getName(), true, owner().getClassLoader());
        method.setAccessible(true);
        if (constructor != null) constructor.setAccessible(true);
        if (constructor != null && !constructorTakesInput()) instance = constructor.newInstance();
    }

    /** Returns the answer, and adds the arguments that it may have changed to `changed`. */
    Object call(Input input, List<Object> changed) throws IOException, ReflectiveOperationException {
        boolean toMethod = method.getParameterCount() > 0 || shapes.isEmpty();
        if (constructorTakesInput()) {
            input.mark();
            instance = constructor.newInstance(arguments(input, constructor, toMethod ? new ArrayList<>() : changed));
            if (toMethod) input.reset();
        }
        return method.invoke(instance, toMethod ? arguments(input, method, changed) : new Object[0]);
    }

    private Object[] arguments(Input input, Executable code, List<Object> changed)
            throws IOException, ReflectiveOperationException {
        Type[] types = code.getGenericParameterTypes();
        List<Object> arguments = new ArrayList<>();
        for (Shape shape : shapes) {
            boolean wanted = !shape.optional || types.length == shapes.size();
            Object argument = shape.read(input, wanted ? types[arguments.size()] : Object.class);
            if (wanted) arguments.add(argument);
            if (shape.inPlace) changed.add(argument);
        }
        return arguments.toArray();
    }
}
