import ctypes
import os
import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest

from refimpl.errors import InputError, RefimplError
from refimpl.runner.subjects import from_function, functions
from tests.subjects.support import LINE, named

forks = pytest.mark.skipif(not functions.CAN_FORK, reason="only Linux forks")


def moody(case):
    match case.id:
        case "raises":
            raise ValueError("singular")
        case "declines":
            raise NotImplementedError
        case "skips":
            return None
        case "exits":
            sys.exit(3)
        case "vanishes":
            os._exit(4)
        case "segfaults":
            ctypes.string_at(0)
        case "hangs":
            time.sleep(600)
        case "returns a list":
            return [1, 2]
        case "returns text":
            return {"coef": "steep"}
        case "returns a complex number":
            return {"pca_slope": 1 + 2j}
        case "prints":
            print('{"id": 7}', end="")
            os.write(1, b"x" * 200_000)
        case "reads":
            assert sys.stdin.read() == ""
        case "writes":
            case.x[:] = case.y[:] = 0
        case "warns":
            warnings.warn("ill-conditioned", RuntimeWarning, stacklevel=1)
            warnings.warn("use fit2", DeprecationWarning, stacklevel=1)
    return {"rss": case.y.sum()}


moody.refimpl = {"name": "Moody", "version": 1.5, "weights": True}


@pytest.fixture(scope="module", params=["fork", "fresh interpreter"])
def isolated(request):
    if request.param == "fork" and not functions.CAN_FORK:
        pytest.skip("only Linux forks")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(functions, "CAN_FORK", request.param == "fork")
        subject = from_function(moody, timeout=1)
    with subject:
        subject.ask(LINE)
        yield subject


SURVIVED_IN_PROCESS = [
    ("raises", "refused", "ValueError: singular"),
    ("declines", "unsupported", ""),
    ("skips", "unsupported", ""),
    ("exits", "crashed", "sys.exit(3)"),
    ("returns a list", "crashed", "list, not a dict"),
    ("returns text", "crashed", "'coef' is not a number"),
    ("returns a complex number", "crashed", "complex"),
    ("writes", "answered", ""),
]
NEEDS_ISOLATION = [
    ("prints", "answered", ""),
    ("reads", "answered", ""),
    ("vanishes", "crashed", "status 4"),
    ("segfaults", "crashed", "crashed" if sys.platform == "win32" else "in moody"),
    ("hangs", "hung", "no reply in 1 s"),
]


def assert_costs_one_case(subject, deed, status, words):
    case = named(deed)
    reply = subject.ask(case)
    assert (reply.status, words in reply.message) == (status, True), reply
    assert case.y.sum() == subject.ask(LINE).values["rss"] == 15


@pytest.mark.parametrize(("deed", "status", "words"), SURVIVED_IN_PROCESS + NEEDS_ISOLATION)
def test_a_misdeed_costs_one_case_at_most(isolated, deed, status, words):
    assert_costs_one_case(isolated, deed, status, words)


@pytest.mark.parametrize(("deed", "status", "words"), SURVIVED_IN_PROCESS)
def test_in_process_too(deed, status, words):
    assert_costs_one_case(from_function(moody, isolate=False), deed, status, words)


def test_warnings_about_the_answer_are_kept_every_time(isolated):
    for _ in range(2):
        assert isolated.ask(named("warns")).warnings == ("RuntimeWarning: ill-conditioned",)
    assert isolated.ask(LINE).warnings == ()


def test_name_version_and_declarations(isolated):
    assert (isolated.name, isolated.version, isolated.declarations.weights) == ("Moody", "1.5", True)


def test_only_in_process_shares_the_callers_memory():
    seen = []
    for isolate in (True, False):
        with from_function(lambda case: seen.append(isolate), isolate=isolate) as subject:  # noqa: B023
            subject.ask(LINE)
    assert seen == [False]


def test_all_kinds_of_number_become_doubles():
    masked = np.ma.array([1, 2], mask=[False, True])
    answer = {"a": [Fraction(1, 4), None], "b": masked, "c": np.float32(0.5), "d": np.eye(2, 3).T, "e": np.ma.masked}
    answer |= {"f": None, "g": 2 + 0j}
    with from_function(lambda case: answer) as subject:
        values = subject.ask(LINE).values
    expected = {"a": [0.25, np.nan], "b": [1, np.nan], "c": 0.5, "d": [[1, 0], [0, 1], [0, 0]], "e": np.nan}
    expected |= {"f": np.nan, "g": 2}
    np.testing.assert_equal(values, {name: np.array(value) for name, value in expected.items()})


def test_a_notebooks_closure_reaches_a_fresh_interpreter(monkeypatch):
    monkeypatch.setattr(functions, "CAN_FORK", False)
    cell = {"__name__": "__main__"}
    exec("import numpy as np\nfit = (lambda scale: lambda case: {'rss': scale * np.sum(case.y)})(2)", cell)
    with from_function(cell["fit"]) as subject:
        assert subject.ask(LINE).values["rss"] == 30


def test_a_function_that_cannot_be_sent_says_what_to_do(monkeypatch):
    monkeypatch.setattr(functions, "CAN_FORK", False)
    lock = threading.Lock()
    with pytest.raises(RefimplError, match="isolate=False"), from_function(lambda case: lock.locked()):
        pass


@forks
def test_a_fork_has_the_callers_patches_and_needs_no_pickle(monkeypatch):
    lock = threading.Lock()
    monkeypatch.setattr(np, "euler_gamma", 7)
    with from_function(lambda case: {"rss": np.euler_gamma + lock.locked()}) as subject:
        assert subject.ask(LINE).values["rss"] == 7


POOL = ThreadPoolExecutor(1)


def pooled(case):
    return {"rss": POOL.submit(case.y.sum).result()}


@forks
def test_a_thread_pool_that_deadlocks_in_a_fork_raises_no_alarm(monkeypatch):
    monkeypatch.setattr(functions, "STALL_SECONDS", 0.2)
    pooled(LINE)  # its thread now runs here, and will be missing from a fork
    with from_function(pooled) as subject:
        assert [subject.ask(LINE).values["rss"] for _ in range(2)] == [15, 15]


@forks
def test_a_slow_function_that_cannot_be_pickled_gets_its_full_time(monkeypatch):
    monkeypatch.setattr(functions, "STALL_SECONDS", 0.05)
    lock = threading.Lock()
    with from_function(lambda case: time.sleep(0.2) or {"rss": lock.locked()}) as subject:
        assert subject.ask(LINE).status == "answered"


@forks
def test_an_abort_that_only_a_fork_suffers_raises_no_alarm(monkeypatch):
    monkeypatch.setattr(os, "forked", True, raising=False)
    with from_function(lambda case: os._exit(1) if hasattr(os, "forked") else {}) as subject:
        assert subject.ask(LINE).status == "answered"


@forks
def test_a_real_crash_on_the_first_case_keeps_the_fork(monkeypatch):
    monkeypatch.setattr(np, "euler_gamma", 7)
    with from_function(lambda case: os._exit(1) if case.id == "first" else {"rss": np.euler_gamma}) as subject:
        assert subject.ask(named("first")).status == "crashed"
        assert subject.ask(LINE).values["rss"] == 7


def test_bad_arguments_name_their_cause():
    with pytest.raises(InputError, match="a function that takes a case"):
        from_function(3)
    with pytest.raises(InputError, match="positive number of seconds"):
        from_function(moody, timeout=0)
