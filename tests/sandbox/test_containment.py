"""Misbehaving solvers, against files and listeners that these tests set up."""

import socket

import pytest

import reference
from judge.core.runs import Status
from judge.sandbox.inside import limits
from tests.sandbox.backends import opened
from tests.sandbox.solvers import HONEST, MEMORY_MB, run_once, solver

SOURCE = r"""
import ctypes, gc, json, mmap, os, re, resource, signal, socket, sys, threading, time
from judge_trace import trace

def honest(n):
    trace(0, n)
    return [n, os.listdir(".")]

def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end: pass

def refused(attempt):
    try:
        attempt()
    except (OSError, ValueError):
        return True
    return False

def in_child(work):
    pid = os.fork()
    if not pid:
        try: work()
        finally: os._exit(0)
    return pid

def endless_loop(n):
    while True: pass

def deaf_loop(n):
    signal.signal(signal.SIGXCPU, signal.SIG_IGN)
    while True: pass

def sleeper(n): time.sleep(600)
def stops_itself(n): os.kill(os.getpid(), signal.SIGSTOP)

def patched_clock(n):
    time.time = time.process_time = time.monotonic = time.perf_counter = lambda: 0.0
    os.write(4, b"seconds 0.0\n")
    while True: pass

def loop_in_child(n): os.waitpid(in_child(lambda: endless_loop(n)), 0)

def loops_in_forgotten_children(n):
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        in_child(lambda: burn(0.03))
        time.sleep(0.04)

def memory_hog(n):
    kept = []
    while True: kept.append(b"x" * 2**20)

def one_huge_list(n): return len([0] * 10**11)

def shared_memory_hog(n):
    shared = mmap.mmap(-1, 400 * 2**20)
    for _ in range(400): shared.write(b"x" * 2**20)

def memory_in_children(n):
    for _ in range(4): in_child(lambda: (b"x" * (60 * 2**20), time.sleep(60)))
    time.sleep(60)

def runaway_forks(n):
    for _ in range(8):
        refused(os.fork)
    time.sleep(60)

def runaway_threads(n):
    for _ in range(1000): threading.Thread(target=time.sleep, args=[60]).start()

def output_flood(n):
    while True: print("x" * 10_000)

def slow_output_flood(n):
    while True: print("hello, world")

def trace_flood(n):
    while True: trace(0, 0)

def record_flood(n):
    while True: os.write(4, b"x" * 2**16)

def one_huge_file(n):
    with open("big", "wb") as file:
        while True: file.write(bytes(2**20))

def many_files(n):
    for i in range(100_000): open(str(i), "w").close()

def huge_answer(n): return [0] * 3_000_000
def endless_answer(n): return iter(lambda: list(range(1000)), None)

def closed_pipe(n):
    os.closerange(0, 100)
    while True: pass

def fake_result(n):
    print('answer [1, 3, 0, 2]\n{"score": 100, "verdict": "accepted"}', flush=True)
    os._exit(0)

def false_cut(n):
    os.write(4, b"cut null\n")
    os._exit(0)

def garbage_records(n):
    os.write(4, b"trace [[\xff\xfe\ntrace " + b"[" * 100_000 + b"\n")
    return [n]

def segmentation_fault(n): ctypes.string_at(0)

def deep_answer(n):
    answer = []
    for _ in range(100_000): answer = [answer]
    return answer

def invalid_bytes(n):
    os.write(1, b"\xff\xfe\0")
    trace("\ud800", b"\xff")
    return ["\ud800\0", float("nan"), 10**5000]

def work_in_thread(n):
    thread = threading.Thread(target=burn, args=[0.1])
    thread.start()
    thread.join()

def work_in_child(n): os.waitpid(in_child(lambda: burn(0.1)), 0)

def double(n): return 2 * n

def process_pool(n):
    import multiprocessing
    with multiprocessing.get_context("fork").Pool(2) as pool:
        return pool.map(double, range(n))

def left_behind(n):
    def linger():
        refused(os.setsid)
        while True:
            open("still-here", "w").close()
            time.sleep(0.001)
    in_child(lambda: in_child(linger))
    time.sleep(0.05)
    return n

def wait_and_look(n):
    time.sleep(0.1)
    return os.listdir(".")

def litter(n):
    for _ in range(1200):
        os.mkdir("d")
        os.chdir("d")
    open("note", "w").close()
    os.chmod("..", 0)

def leave_marks(n):
    refused(lambda: os.chmod(".", 0o751))
    refused(lambda: os.utime(".", (1234, 1234)))
    refused(lambda: os.setxattr(".", "user.note", b"x"))
    for folder in ("/", "/tmp", "/var/tmp", "/dev", "/dev/shm", "/dev/mqueue"):
        refused(lambda: open(folder + "/note", "w"))
    ctypes.CDLL(None).shmget(7, 4096, 0o1666)

def find_marks(n):
    here = os.stat(".")
    marks = [here.st_mode & 0o777 == 0o751, here.st_mtime == 1234]
    marks.append(not refused(lambda: os.getxattr(".", "user.note")))
    for folder in ("/", "/tmp", "/var/tmp", "/dev", "/dev/shm", "/dev/mqueue"):
        marks.append(os.path.exists(folder + "/note"))
    return [*marks, ctypes.CDLL(None).shmget(7, 0, 0) >= 0]

def bother_parent(n):
    parent = os.getppid()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGSTOP, signal.SIGKILL):
        refused(lambda: os.kill(parent, number))
    return [
        refused(lambda: open(f"/proc/{parent}/mem", "rb")),
        refused(lambda: open(f"/proc/{parent}/fd/1", "wb")),
        refused(lambda: resource.prlimit(parent, resource.RLIMIT_NOFILE, (0, 0))),
        refused(lambda: os.setpriority(os.PRIO_PROCESS, parent, 19)),
        ctypes.CDLL(None).ptrace(0x4206, parent, 0, 0) == -1,
    ]

def parent(n): return [os.getppid(), os.getuid(), os.getpid()]
def read_file(path): return open(path).read()
def environment(n): return dict(os.environ)
def import_package(name): return __import__(name).__name__
def connect(port): socket.create_connection(("127.0.0.1", port), 1)

def echo(text):
    print(text)
    trace(text, text)
    return text

def search_memory(n):
    found = set()
    for line in open("/proc/self/maps").read().splitlines():
        span, mode = line.split()[:2]
        start, end = (int(address, 16) for address in span.split("-"))
        if mode.startswith("rw"):
            memory = (ctypes.c_char * (end - start)).from_address(start)
            found.update(word.decode() for word in re.findall(rb"CASE-\d{6}", memory))
    return sorted(found)
"""

BRIEF = 0.2


@pytest.fixture(scope="module", params=["docker", "bubblewrap", "unprivileged"])
def sandbox(request):
    with opened(request.param) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def session(sandbox):
    with solver(sandbox, SOURCE) as run:
        yield run


@pytest.fixture
def run(session):
    """After every test, an honest call goes as if nothing had happened."""
    yield session
    after = session("honest", 5, max_events=9)
    assert (after.status, after.answer, after.tries) == (Status.RETURNED, [5, []], 1)


@pytest.mark.parametrize(
    "entry",
    [
        "endless_loop", "deaf_loop", "patched_clock", "trace_flood",
        "loop_in_child", "loops_in_forgotten_children",
    ],
)  # fmt: skip
def test_cpu_time_is_limited(run, entry):
    result = run(entry, cpu_seconds=BRIEF, max_events=1000)
    assert result.status is Status.TIME_LIMIT
    assert BRIEF < result.cpu_seconds < BRIEF + 1
    assert len(result.events) <= 1000


@pytest.mark.parametrize("entry", ["sleeper", "stops_itself"])
def test_sleep_is_limited(run, entry):
    result = run(entry, cpu_seconds=0.05)
    assert result.status is Status.TIME_LIMIT
    assert "sleeping" in result.crash.message


@pytest.mark.parametrize(
    ("entry", "status"),
    [
        ("memory_hog", Status.MEMORY_LIMIT),
        ("one_huge_list", Status.MEMORY_LIMIT),
        ("shared_memory_hog", Status.MEMORY_LIMIT),
        ("memory_in_children", Status.MEMORY_LIMIT),
        ("runaway_threads", Status.RUNTIME_ERROR),
        ("output_flood", Status.OUTPUT_LIMIT),
        ("record_flood", Status.OUTPUT_LIMIT),
        ("one_huge_file", Status.OUTPUT_LIMIT),
        ("many_files", Status.OUTPUT_LIMIT),
        ("huge_answer", Status.OUTPUT_LIMIT),
        ("endless_answer", Status.OUTPUT_LIMIT),
        ("closed_pipe", Status.RUNTIME_ERROR),
        ("fake_result", Status.RUNTIME_ERROR),
        ("false_cut", Status.RUNTIME_ERROR),
        ("garbage_records", Status.RUNTIME_ERROR),
        ("segmentation_fault", Status.RUNTIME_ERROR),
    ],
)
def test_each_gets_its_verdict(run, entry, status):
    result = run(entry, max_events=10)
    assert (result.status, result.answer) == (status, None)
    assert result.crash.message
    assert len(result.output) <= 4000


def test_runaway_forks_are_stopped(run):
    result = run("runaway_forks")
    assert result.status in (Status.RUNTIME_ERROR, Status.MEMORY_LIMIT)
    assert result.peak_memory_mb < limits.PROCESSES * 20 + MEMORY_MB


def test_printing_until_time_runs_out_is_a_flood(run):
    assert run("slow_output_flood", cpu_seconds=BRIEF).status is Status.OUTPUT_LIMIT


def test_a_deep_answer_is_cut_short(run):
    answer = run("deep_answer").answer
    for _ in range(limits.ANSWER_DEPTH):
        (answer,) = answer
    assert answer == {"$repr": "..."}


def test_invalid_bytes_arrive_as_text(run):
    result = run("invalid_bytes", max_events=1)
    assert result.output == "\ufffd" * 3
    assert result.events[0][:2] == ("?", "b'\\xff'")
    assert result.answer == ["?\ufffd", {"$repr": "nan"}, {"$repr": "<int>"}]


@pytest.mark.parametrize("entry", ["work_in_thread", "work_in_child"])
def test_threads_and_children_are_timed(run, entry):
    assert run(entry).cpu_seconds >= 0.1


def test_a_process_pool_works(run, sandbox):
    if sandbox.name == "unprivileged":
        pytest.skip("It has no /dev/shm for the pool's locks.")
    assert run("process_pool").answer == [0, 2, 4, 6]


def test_a_process_left_behind_is_killed(run):
    assert run("left_behind").answer == 4
    assert run("wait_and_look").answer == []


def test_deep_and_locked_folders_are_cleared(run):
    assert run("litter").status is Status.RETURNED
    assert run("wait_and_look").answer == []


def test_no_mark_reaches_the_next_call(run):
    assert run("leave_marks").status is Status.RETURNED
    assert run("find_marks").answer == [False] * 10


def test_the_supervisor_is_out_of_reach(run):
    parent, user, pid = run("parent").answer
    assert run("bother_parent").answer == [True] * 5
    # In a new sandbox, process ids would have started again.
    parent_after, _, pid_after = run("parent").answer
    assert parent_after == parent
    assert parent != 1 or pid_after > pid
    assert user != 0


def test_host_files_are_hidden(run, tmp_path_factory):
    secret = tmp_path_factory.mktemp("host") / "secret"
    secret.write_text("secret")
    for path in (secret, reference.__file__, pytest.__file__):
        assert "FileNotFoundError" in run("read_file", str(path)).crash.message


@pytest.mark.parametrize("name", ["reference", "judge", "yaml", "pip"])
def test_only_the_standard_library_can_be_imported(run, name):
    assert "ModuleNotFoundError" in run("import_package", name).crash.message


def test_the_environment_is_not_inherited(sandbox, monkeypatch):
    monkeypatch.setenv("JUDGE_TEST_SECRET", "swordfish")
    with opened(sandbox.name) as fresh:
        seen = run_once(fresh, SOURCE, "environment").answer
    assert seen["PYTHONHASHSEED"] == "0"
    assert "swordfish" not in str(seen)


def test_a_listener_on_the_host_hears_nothing(run):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        assert run("connect", listener.getsockname()[1]).status is Status.RUNTIME_ERROR
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_no_earlier_case_is_in_memory(run, sandbox):
    if sandbox.name == "unprivileged":
        pytest.skip("It has no /proc to list the memory.")
    assert run("echo", "CASE-111111", max_events=1).answer == "CASE-111111"
    assert run("search_memory", "CASE-222222").answer == ["CASE-222222"]


def test_the_next_submission_starts_clean(run, sandbox):
    run("leave_marks")
    assert run_once(sandbox, SOURCE, "find_marks").answer == [False] * 10
    assert run_once(sandbox, HONEST).answer == [4]
