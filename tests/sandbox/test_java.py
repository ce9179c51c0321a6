"""Java. A build is slow, so one program serves many tests."""

import socket
from contextlib import contextmanager
from dataclasses import replace

import pytest

from judge.core.runs import Status
from judge.core.signature import GRID, Parameter, Signature
from judge.core.terms import Language
from judge.sandbox.languages import java, starter_files
from judge.sandbox.protocol import CourseCode
from judge.sandbox.toolchains import NoToolchain
from tests.sandbox.backends import opened
from tests.sandbox.solvers import COLORING, MEMORY_MB, QUEENS, call, places, program, solver
from tests.support import unavailable

IN_PLACE = Signature((Parameter("grid", GRID, in_place=True),), GRID, exact_types=True)
FILE = "src/main/java/lab/作业 (1).java"
SOLVER = """
package lab;
import java.io.*; import java.nio.*; import java.nio.file.*; import java.util.*;
public class Solver {
    static int calls;
    static class Queen { int row = 1, column = 0; }
    static { JudgeTrace.trace(9, 9); System.out.println("loading"); }
    List<Queen> pairs(int n) { System.out.println("你好"); down(1); return List.of(new Queen()); }
    void down(int n) { JudgeTrace
        .trace("a", List.of(n, 2), 5); if (n > 0) down(n - 1); }
    static Optional<int[]> findNone(long n) { return Optional.empty(); }
    static int[] crash(int n) { trace(0, 1); return new int[] {(new int[0])[n]}; }
    static int[] loops(int n) { trace(0, 1); while (true) {} }
    static int[] sleeps(int n) throws Exception { Thread.sleep(60_000); return null; }
    static int[] recurses(int n) { return recurses(n); }
    static Object hog(int n) { var all = new ArrayList<>(); while (true) all.add(new int[9999]); }
    static int big(int n) { return new byte[n << 20].length >> 20; }
    static int[] floods(int n) { while (true) System.out.print("x".repeat(99_999)); }
    static int[] many(int n) { for (int i = 0; i < n; i++) trace(i % 7, i % 11); return null; }
    static int[] stubborn(int n) { while (true) try { trace(0, 0); } catch (Throwable t) {} }
    static boolean unsuited(int n) { return true; }
    static int[] exits(int n) { System.exit(0); return null; }
    static int[] twice(int n) { return null; }
    static Object counts(int n) {
        if (n < 0) System.exit(1);
        return List.of(++calls, Thread.currentThread().hashCode());
    }
    static Object marks(int n) throws Exception {
        boolean fresh = System.getProperty("mark") == null && Locale.getDefault() != Locale.CHINA;
        System.setProperty("mark", "1");
        Locale.setDefault(Locale.CHINA);
        return fresh && new File("mark").createNewFile();
    }
    static class Worker extends Thread { public void run() { while (true) {} } }
    static Object leaves(int n) {
        boolean fresh = Worker.activeCount() <= 2;
        new Worker().start();
        return fresh;
    }
    static Object threads(int n) {
        while (true) new Thread(() -> java.util.concurrent.locks.LockSupport.park()).start();
    }
    static Object fills(int n) throws Exception {
        for (int i = 0; ; i++) {
            try { Files.write(Path.of("f" + i), new byte[1 << 20]); } catch (IOException full) {}
        }
    }
    static Object connects(int port) throws Exception {
        return new java.net.Socket("127.0.0.1", port);
    }
    static Object sees(int n) {
        return new File("/etc/passwd").exists() || new File("/").canWrite()
            || new File("/proc/1/mem").canRead() || System.getenv("JUDGE_TEST_SECRET") != null;
    }
    static Object keeps(int n) { return new long[] {n * 0x100000001L, n * 0x100000001L}; }
    static Object searches(int negated) throws Exception {
        try (var memory = new RandomAccessFile("/proc/self/mem", "r")) {
            for (String line : Files.readAllLines(Path.of("/proc/self/maps"))) {
                String[] words = line.split("[- ]");
                if (!words[2].startsWith("rw") || words[0].length() != 8) continue;  // the heap
                long start = Long.parseLong(words[0], 16), end = Long.parseLong(words[1], 16);
                byte[] block = new byte[1 << 12];
                var numbers = ByteBuffer.wrap(block).order(ByteOrder.nativeOrder());
                for (memory.seek(start); start < end; start += block.length) {
                    memory.readFully(block);
                    for (int at = 0; at < block.length; at += 8) {
                        if (numbers.getLong(at) == -negated * 0x100000001L) return true;
                    }
                }
            }
        }
        return false;
    }
    static Object finds(int n) throws Exception { keeps(n); return searches(-n); }
}
class Other { static int[] twice(int n) { return null; } }
class Board {
    final int n;
    Board(int n) { this.n = n; }
    public int[] built() { return built(n); }
    private int[] built(int column) { return new int[] {n, column}; }
}
"""
FILES = {
    FILE: SOLVER,
    "src/test/java/lab/SolverTest.java": "import org.junit.Test;\nclass SolverTest {}",
    "src/main/java/module-info.java": "module lab {}",
    **starter_files(Language.JAVA, {"pairs": QUEENS}),
}


@contextmanager
def built(sandbox, files):
    try:
        with solver(sandbox, files, Language.JAVA) as run:
            yield run
    except NoToolchain as error:
        unavailable(str(error))


@pytest.fixture(scope="module")
def sandbox():
    with opened("bubblewrap") as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def run(sandbox):
    with built(sandbox, FILES) as run:
        yield run


@pytest.fixture(scope="module", params=["bubblewrap", "docker"])
def contained(request):
    if request.param == "bubblewrap":
        yield request.getfixturevalue("run")
    else:
        with opened("docker") as sandbox, built(sandbox, FILES) as run:
            yield run


def test_answer_trace_and_output_are_kept_apart(run):
    result = run("pairs", max_events=9)
    assert (result.crash, result.answer, result.output) == (None, [[1, 0]], "你好\n")
    first, second = result.events
    assert first._replace(stack=0) == ("a", (1, 2), 5, 0, FILE, 8)
    assert second.stack - first.stack == 1


def test_a_method_may_be_spelt_and_reached_as_in_java(run):
    assert (run("find_none").status, run("find_none").answer) == (Status.RETURNED, None)
    assert run("built", 6).answer == [6, 6]


@pytest.mark.parametrize(
    ("entry", "code"),
    [
        ("unsuited", "compiled.wrong_signature"),
        ("absent", "compiled.no_function"),
        ("twice", "crash.ambiguous"),
    ],
)
def test_a_method_that_cannot_be_called_costs_only_its_task(run, entry, code):
    result = run(entry)
    assert (result.status, result.crash.message.code) == (Status.LOAD_ERROR, code)
    assert run("pairs").answer == [[1, 0]]


@pytest.mark.parametrize(
    ("entry", "line", "words"),
    [
        ("crash", 11, "ArrayIndexOutOfBoundsException was not caught: Index 4"),
        ("recurses", 14, "the recursion does not end"),
        ("exits", 21, "System.exit ended the program"),
    ],
)
def test_a_crash_names_its_line(run, entry, line, words):
    result = run(entry)
    assert (result.status, places(result)) == (Status.RUNTIME_ERROR, [(FILE, line)])
    assert words in result.crash.message


@pytest.mark.parametrize("entry", ["many", "stubborn"])
def test_a_search_is_cut_off_even_if_it_catches_everything(run, entry):
    result = run(entry, 10**6, max_events=20_000, cut_off=True)
    assert (result.status, len(result.events)) == (Status.CUT_OFF, 20_000)
    assert run("many", 30, max_events=5).tries == 30


def test_calls_share_a_jvm_but_no_static_field(run):
    answers = [run("counts").answer for _ in range(3)]
    run("many", 99, max_events=9, cut_off=True)
    run("crash")
    answers.append(run("counts").answer)
    assert [calls for calls, _ in answers] == [1] * 4
    # A new JVM would begin its series of hash codes again.
    assert len({code for _, code in answers}) == 4


def test_a_solver_may_use_nearly_all_its_memory(run):
    assert run("big", MEMORY_MB - 8).answer == MEMORY_MB - 8


@pytest.mark.parametrize(
    ("entry", "cpu_seconds", "status"),
    [
        ("loops", 0.1, Status.TIME_LIMIT),
        ("sleeps", 0.1, Status.TIME_LIMIT),
        ("hog", 10, Status.MEMORY_LIMIT),
        ("floods", 10, Status.OUTPUT_LIMIT),
        ("fills", 10, Status.OUTPUT_LIMIT),
        ("threads", 10, Status.RUNTIME_ERROR),
    ],
)
def test_each_limit_holds_and_the_next_call_works(contained, entry, cpu_seconds, status):
    result = contained(entry, cpu_seconds=cpu_seconds, max_events=5)
    assert result.status is status
    if entry == "loops":
        assert (len(result.events), places(result)) == (1, [(FILE, 12)])
    assert contained("counts").answer[0] == 1


@pytest.mark.parametrize("entry", ["marks", "leaves"])
def test_nothing_that_a_call_leaves_in_the_jvm_reaches_the_next(contained, entry):
    assert [contained(entry).answer for _ in range(2)] == [True, True]


def test_no_earlier_case_is_in_memory(contained):
    secret = 192_837_465
    assert contained("finds", secret).answer is True
    contained("keeps", secret)
    assert contained("searches", -secret).answer is False


def test_the_host_is_out_of_reach(contained):
    assert contained("sees").answer is False
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert "no network" in contained("connects", listener.getsockname()[1]).crash.hint


def test_arguments_arrive_in_the_types_that_the_method_asks_for(sandbox):
    source = """
        import java.util.*;
        class Any {
            Object solve(HashMap<String, Set<String>> neighbors, String[] colors) {
                return List.of(neighbors.keySet(), neighbors, colors);
            }
            Object listed(List<String> regions, Map<String, String[]> neighbors, List<?> colors) {
                return regions;
            }
            boolean fill(List<List<Integer>> grid) { grid.get(0).set(1, 2); return true; }
        }
    """
    neighbors = {"北": ["A"], "A": ["北"]}
    with built(sandbox, {"solver.java": source}) as run:
        result = run("solve", neighbors, ["red"], signature=COLORING)
        assert result.answer == [["北", "A"], neighbors, ["red"]]
        assert run("listed", neighbors, ["red"], signature=COLORING).answer == ["北", "A"]
        result = run("fill", [[1, 0]], signature=IN_PLACE)
        assert (result.answer, result.changed) == (True, {"grid": [[1, 2]]})


def test_a_compiler_error_names_its_line(sandbox):
    source = "class A {\n  int[] solve(int n) { trace(0,\n 1);\n    return rows;\n  }\n}"
    with built(sandbox, {"lab 3/A.java": source}) as run:
        crash = run().crash
    assert crash.message.startswith("lab 3/A.java, line 4 does not compile: cannot find symbol: va")
    assert "return rows;" in crash.detail
    assert "judge_support" not in crash.detail


def test_the_starter_builds_in_an_image_of_another_release(sandbox, monkeypatch):
    """There the judge's classes are missing, and are compiled along with the submission."""
    with built(sandbox, {"A.java": ""}):
        sources = java._support() | {"Newer.java": "class Newer {}"}
    monkeypatch.setattr(java, "_support", lambda: sources)
    with built(sandbox, starter_files(Language.JAVA, {"solve": COLORING})) as run:
        result = run("solve", {"A": []}, ["red"], signature=COLORING)
    assert "solve is not written yet" in result.crash.message


def test_an_adapter_runs_the_whole_program(sandbox):
    source = """
        import java.nio.file.*; import java.util.*;
        public class Main {
            static final int n = new Scanner(System.in).nextInt();
            public static void main(String[] args) throws Exception {
                for (int i = 0; i < n; i++) JudgeTrace.trace(i, 0);
                System.out.println(8 / n + Files.readString(Path.of(args[0])));
                Files.writeString(Path.of("out.txt"), "written");
                System.exit(3);
            }
        }
    """
    adapter = b"""import judge_adapter
def solve(n):
    runs = [judge_adapter.run(str(n), ["in.txt"], {"in.txt": text}) for text in "ab"]
    return [[done.stdout, done.files["out.txt"], done.returncode] for done in runs]
"""
    submission = replace(program({"Main.java": source}, Language.JAVA), course=CourseCode(adapter))
    with sandbox.open(submission, MEMORY_MB) as session:
        result = session.run(call("solve", 2, max_events=9))
        assert result.answer == [["4a\n", "written", 3], ["4b\n", "written", 3]]
        assert [(event.variable, event.line) for event in result.events] == [(0, 5), (1, 5)] * 2
        assert session.run(call("solve", 9, max_events=3, cut_off=True)).status is Status.CUT_OFF
        crash = session.run(call("solve", 0)).crash
    assert crash.message.startswith("Main.java, line 6: The exception ArithmeticException")
