"""The package as a guest: signals, threads, other processes, and budgets."""

import math
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

import grab7
from grab7 import Game, Graph, Recurrence

FIBONACCI = Recurrence([1, 1], [0, 1])
SEQUENCES = [
    Recurrence([Fraction(1, 2)], [10**5000], offset=3),
    Recurrence.parse("a(n) = n*a(n-1)", init=[1], offset=1).mod(1009).with_offset(0),
    Recurrence.from_gf([1], [1, -3]).with_method("dp").with_verification(),
    Recurrence.from_matrix([[1, 2], [3, 4]]),
    Game(0, [1, 3]).chance("A"),
    Graph({1: [2], 2: [1, 2], 3: []}, directed=False).walks(closed=True),
    Graph.parse("a b 2; b a 3").shortest_walks("a"),
    grab7.words(avoid="11", alphabet="01"),
    grab7.tilings(3, "1x2", turn=False),
    grab7.guess([1, 1, 2, 6, 24, 120, 720], degree=1).recurrence,
    Game().lines(20),
]


def python(program):
    command = [sys.executable, "-c", program]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("sequence", SEQUENCES, ids=repr)
def test_sequences_pickle(sequence):
    copy = pickle.loads(pickle.dumps(sequence))
    assert (copy[:12], repr(copy)) == (sequence[:12], repr(sequence))


def test_results_pickle():
    results = [FIBONACCI.formula(), FIBONACCI.period(10), grab7.guess([1, 2, 4]), Game().play(9)]
    assert pickle.loads(pickle.dumps(results)) == results


def test_a_repr_is_the_call_and_is_short():
    assert repr(FIBONACCI.mod(7)) == "Recurrence([1, 1], [0, 1]).mod(7)"
    assert "init=[<int of 16610 bits>]" in repr(grab7.guess([10**5000] * 4))
    assert len(repr(Recurrence([1] * 10**4, [1] * 10**4))) < 200


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_workers(start):
    # Long enough to start the helper threads before the fork.
    expected = FIBONACCI[3 * 10**6]
    with multiprocessing.get_context(start).Pool(2) as pool:
        assert pool.map_async(FIBONACCI.__getitem__, [3 * 10**6] * 2).get(120) == [expected] * 2
        with pytest.raises(grab7.MemoryLimitError):
            pool.apply_async(grab7.count, [10**18]).get(120)


@pytest.mark.skipif(sys.platform == "win32", reason="there is no fork")
@pytest.mark.parametrize(
    "job",
    [
        "grab7.count(10**18, 1009), grab7.count(300)",
        "fibonacci[2000], residues[10**18], residues[500], residues.sum(10**9)",
        "words[40], words.verifications",
        "harmonic[:60], harmonic.mod(10007)[50]",
    ],
)
def test_a_fork_while_another_thread_uses_the_sequence(job):
    program = f"""
import os, signal, threading, grab7
fibonacci = grab7.Recurrence([1, 1], [0, 1])
residues, words = fibonacci.mod(10**9 + 7), grab7.words("(a|bb)*").with_verification()
harmonic = grab7.Recurrence.parse("H(n) = H(n-1) + 1/n; H(0) = 0")
def work():
    while True:
        {job}
threading.Thread(target=work, daemon=True).start()
for _ in range(100):
    if os.fork() == 0:
        signal.alarm(60)
        {job}
        os._exit(0)
    assert os.wait()[1] == 0
"""
    assert python(program).returncode == 0


def test_threads_share_a_sequence():
    residues, indices = Recurrence([1, 1], [0, 1]).mod(1000), range(10**18, 10**18 + 3000)
    expected = [term % 1000 for term in FIBONACCI[:1500]]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(residues.__getitem__, indices)) == [
            expected[n % 1500] for n in indices
        ]


@pytest.mark.parametrize(
    "job",
    [
        lambda: FIBONACCI.mod(10**9 + 7).with_method("dp")[10**12],
        lambda: Recurrence.parse("a(n) = n*a(n-1); a(0) = 1").digits(10**11),
        lambda: sum(FIBONACCI.mod(7)),
        lambda: FIBONACCI.mod(7).write(os.devnull, range(10**18)),
    ],
)
def test_another_thread_runs_and_ctrl_c_stops_the_work(job):
    """Each job would take hours, and the timer needs the GIL to end it."""
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer.start()
    with pytest.raises(KeyboardInterrupt), grab7.budget(max_time=math.inf):
        job()
    signal.signal(signal.SIGINT, previous)
    assert FIBONACCI[10**5] % 1000 == 875


def test_deep_text_on_a_small_stack():
    program = """
import threading, grab7
threading.stack_size(64 << 10)
text = "a(n) = " + "(1 + " * 190 + "n" + ")" * 190
threading.Thread(target=lambda: print(grab7.Recurrence.parse(text)[10])).start()
"""
    assert python(program).stdout == "200\n"


@pytest.mark.parametrize("job", ["a[:10**5]", "a.write(os.devnull, range(10**5))"])
def test_exit_while_a_daemon_thread_works(job):
    program = f"""
import os, sys, threading, time, grab7
a = grab7.Recurrence.parse("a(n) = -a(n-1); a(0) = 1/2")
def work():
    while True:
        {job}
class SlowExit:
    def __del__(self, sleep=time.sleep):
        sleep(0.1)
sys.last = SlowExit()
for _ in range(8):
    threading.Thread(target=work, daemon=True).start()
time.sleep(0.2)
"""
    assert python(program).returncode == 0


def test_a_budget_nests_and_ends_and_stays_in_its_thread():
    with grab7.budget(max_time=1e-6), grab7.budget(threads=1), ThreadPoolExecutor(1) as pool:
        with pytest.raises(grab7.TimeLimitError, match="first_digits"):
            FIBONACCI[10**6]
        elsewhere = pool.submit(FIBONACCI.__getitem__, 10**6).result()
    assert elsewhere == FIBONACCI[10**6]


@pytest.mark.skipif(sys.platform != "linux", reason="only there is the memory in use known")
@pytest.mark.parametrize("job", ["[term for term in a]", "grab7.guess([a[0]] * 10**6)"])
def test_memory_that_fills_up_is_an_exception(job):
    program = f"""
import resource, grab7
resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))
a = grab7.Recurrence([1], [2**100_000])
{job}
"""
    assert "grab7.MemoryLimitError: passing on more numbers" in python(program).stderr


def test_no_other_package_is_imported():
    program = "import sys, grab7; print({'numpy', 'sympy', 'networkx'} & set(sys.modules))"
    assert python(program).stdout == "set()\n"
