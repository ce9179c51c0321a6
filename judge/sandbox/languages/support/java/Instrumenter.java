package judge_support;

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.util.*;

/**
 * Rewrites source so that each try knows its line and the depth of the stack. No line moves.
 *
 * <p>Asking the JVM for its stack would cost far more than the try itself, in timed runs too.
 * Rewriting also lets `JudgeTrace.trace` work from any package, with or without the starter's file.
 */
final class Instrumenter extends TreeScanner<Void, Void> {
    private static final String TRACER = "judge_support.Tracer";

    private final SourcePositions positions;
    private boolean hasOwnTrace;
    private CompilationUnitTree unit;
    private String path, text;
    private int invocations;
    /** What to insert at each offset, and up to where the source is left out from there. */
    private final TreeMap<Integer, String> inserted = new TreeMap<>();
    private final Map<Integer, Integer> skipped = new HashMap<>();

    Instrumenter(SourcePositions positions, List<CompilationUnitTree> units) {
        this.positions = positions;
        // An empty `trace` is a pasted copy of the starter's, which gives way to the judge's.
        new TreeScanner<Void, Void>() {
            @Override public Void visitClass(ClassTree type, Void none) {
                return type.getSimpleName().contentEquals("JudgeTrace") ? null : super.visitClass(type, none);
            }

            @Override public Void visitMethod(MethodTree method, Void none) {
                boolean isEmpty = method.getBody() != null && method.getBody().getStatements().isEmpty();
                hasOwnTrace |= method.getName().contentEquals("trace") && !isEmpty;
                return super.visitMethod(method, none);
            }
        }.scan(units, null);
    }

    String rewrite(CompilationUnitTree unit, String path, String text) {
        this.unit = unit;
        this.path = path;
        this.text = text;
        inserted.clear();
        skipped.clear();
        scan(unit, null);
        StringBuilder out = new StringBuilder();
        int copied = 0;
        for (Map.Entry<Integer, String> edit : inserted.entrySet()) {
            out.append(text, copied, edit.getKey()).append(edit.getValue());
            copied = skipped.getOrDefault(edit.getKey(), edit.getKey());
        }
        return out.append(text, copied, text.length()).toString();
    }

    @Override public Void visitMethod(MethodTree method, Void none) {
        // A constructor must begin with its call of super or this.
        if (method.getBody() == null || method.getName().contentEquals("<init>")) {
            return super.visitMethod(method, none);
        }
        return countDepth(method.getBody());
    }

    @Override public Void visitLambdaExpression(LambdaExpressionTree lambda, Void none) {
        return lambda.getBody() instanceof BlockTree ? countDepth(lambda.getBody()) : scan(lambda.getBody(), none);
    }

    private Void countDepth(Tree body) {
        int before = invocations, start = start(body) + 1;
        scan(body, null);
        if (invocations > before) {
            inserted.put(start, TRACER + ".depth++; try {" + inserted.getOrDefault(start, ""));
            inserted.put(end(body) - 1, "} finally {" + TRACER + ".depth--;}");
        }
        return null;
    }

    @Override public Void visitMethodInvocation(MethodInvocationTree call, Void none) {
        invocations++;
        List<? extends ExpressionTree> arguments = call.getArguments();
        if ((arguments.size() == 2 || arguments.size() == 3) && isTrace(call.getMethodSelect())) {
            replace(start(call), start(arguments.get(0)), opening(call));
            // An argument may begin with another rewritten call, so it is scanned afterwards.
            return scan(arguments, none);
        }
        return super.visitMethodInvocation(call, none);
    }

    @Override public Void visitMemberReference(MemberReferenceTree reference, Void none) {
        if (reference.getName().contentEquals("trace") && isJudgeTrace(reference.getQualifierExpression())) {
            replace(start(reference), end(reference), "(judge$1, judge$2) -> " + opening(reference) + "judge$1, judge$2)");
            return null;
        }
        return super.visitMemberReference(reference, none);
    }

    private boolean isTrace(ExpressionTree called) {
        if (called instanceof IdentifierTree) {
            return !hasOwnTrace && ((IdentifierTree) called).getName().contentEquals("trace");
        }
        MemberSelectTree member = (MemberSelectTree) called;
        if (!member.getIdentifier().contentEquals("trace")) return false;
        return isJudgeTrace(member.getExpression()) || (!hasOwnTrace && member.getExpression() instanceof IdentifierTree);
    }

    private static boolean isJudgeTrace(ExpressionTree name) {
        if (name instanceof IdentifierTree) return ((IdentifierTree) name).getName().contentEquals("JudgeTrace");
        return name instanceof MemberSelectTree && ((MemberSelectTree) name).getIdentifier().contentEquals("JudgeTrace");
    }

    /** Up to the student's first argument. The place is as the event will end. */
    private String opening(Tree call) {
        StringBuilder place = new StringBuilder(",");
        Json.quote(place, path);
        place.append(',').append(unit.getLineMap().getLineNumber(start(call))).append(']');
        return TRACER + ".trace(\"" + place.toString().replace("\\", "\\\\").replace("\"", "\\\"") + "\", ";
    }

    private void replace(int start, int end, String replacement) {
        inserted.put(start, replacement + text.substring(start, end).replaceAll("[^\r\n]+", " "));
        skipped.put(start, end);
    }

    private int start(Tree tree) { return (int) positions.getStartPosition(unit, tree); }

    private int end(Tree tree) { return (int) positions.getEndPosition(unit, tree); }
}
