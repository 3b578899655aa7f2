import os
import sys
import threading
import time
import traceback
from itertools import count

import pytest
from joblib import parallel_config

from ensemble_lib.engine import workers
from ensemble_lib.engine.workers import run_anywhere, run_in_threads

PATIENCE = 20  # seconds; reached only if a test fails


def meet(barrier):
    barrier.wait(PATIENCE)
    return threading.get_ident()


@pytest.mark.parametrize("n_jobs", [None, 1, 2, -1])
@pytest.mark.parametrize("batch_size", [1, 3, 50])
def test_results_come_in_the_order_of_the_jobs(n_jobs, batch_size):
    results = run_anywhere(pow, [(i, 2) for i in range(20)], n_jobs, batch_size)
    assert list(results) == [i**2 for i in range(20)]


@pytest.mark.parametrize(("n_jobs", "configured"), [(2, 1), (None, 2)])
def test_two_threads_work_at_once(n_jobs, configured):
    with parallel_config(backend="threading", n_jobs=configured):
        threads = set(run_anywhere(meet, [(threading.Barrier(2),)] * 2, n_jobs, 1))
    assert len(threads) == 2


def test_no_thread_is_started_unless_asked_for():
    assert set(run_anywhere(threading.get_ident, [()] * 5, None, 1)) == {threading.get_ident()}


@pytest.mark.parametrize("backend", ["loky", "multiprocessing"])
def test_a_named_backend_gets_only_the_jobs_that_may_run_anywhere(backend):
    with parallel_config(backend=backend):
        assert os.getpid() not in set(run_anywhere(os.getpid, [()] * 4, 2, 1))
        assert set(run_in_threads(os.getpid, [()] * 4, 2)) == {os.getpid()}


def test_an_error_reaches_the_caller_and_drops_the_waiting_jobs():
    started, may_finish, before = [], threading.Event(), set(threading.enumerate())

    def job(number):
        started.append(number)
        if number == 0:
            raise KeyError("the first job")
        may_finish.wait(PATIENCE)

    with pytest.raises(KeyError, match="the first job"):
        list(run_in_threads(job, [(number,) for number in range(10)], n_jobs=2))
    may_finish.set()
    for thread in set(threading.enumerate()) - before:
        thread.join(PATIENCE)
    assert set(started) <= {0, 1, 2}


def test_no_workers_at_all_is_refused():
    with pytest.raises(ValueError, match="n_jobs"):
        list(run_anywhere(pow, [(2, 2)], 0, 1))


def is_interrupted_at(step):
    """Share out jobs, with a Ctrl-C at this step of the caller's. Starting a thread is spared."""
    steps = count()

    def trace(frame, event, _):
        if frame.f_code.co_filename not in (workers.__file__, threading.__file__):
            return None  # such as the garbage collector's callbacks, where Python ignores errors
        callers = (each.f_code for each, _ in traceback.walk_stack(frame))
        if threading.Thread.start.__code__ not in callers and next(steps) == step:
            raise KeyboardInterrupt
        return trace

    sys.settrace(trace)
    try:
        list(run_in_threads(time.sleep, [(0.001,)] * 4, n_jobs=2))
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(None)
    return False


def test_ctrl_c_at_any_step_leaves_no_thread_waiting(monkeypatch):
    monkeypatch.setattr(workers, "count_threads", int)  # joblib's steps are not ours to try
    before = set(threading.enumerate())
    for step in count():
        was_interrupted = is_interrupted_at(step)
        for thread in set(threading.enumerate()) - before:
            thread.join(timeout=10)
            assert not thread.is_alive(), step
        if not was_interrupted:
            break
    assert step > 30
