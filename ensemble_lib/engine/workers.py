"""Share independent jobs among threads, or among the workers of any joblib backend."""

from collections.abc import Callable, Iterator, Sequence
from itertools import starmap
from queue import SimpleQueue
from threading import Thread
from typing import Any

from joblib import Parallel, delayed
from joblib.parallel import ThreadingBackend, get_active_backend

Jobs = Sequence[tuple[Any, ...]]  # the arguments of each call


def run_anywhere(
    function: Callable[..., Any], jobs: Jobs, n_jobs: int | None, batch_size: int
) -> Iterator[Any]:
    """Yield the results in order. Use threads, unless `joblib.parallel_config` names a backend."""
    backend, _ = get_active_backend(prefer="threads")
    if isinstance(backend, ThreadingBackend):
        yield from run_in_threads(function, jobs, n_jobs, batch_size)
    else:
        return_as = "generator" if backend.supports_return_generator else "list"
        yield from Parallel(n_jobs, return_as=return_as)(starmap(delayed(function), jobs))


def run_in_threads(
    function: Callable[..., Any], jobs: Jobs, n_jobs: int | None, batch_size: int = 1
) -> Iterator[Any]:
    """Yield the results in order, handing each thread `batch_size` jobs at a time.

    joblib says how many threads `n_jobs` means. Its own pool is not used, because
    it looks for results only every 10 ms, and a whole forest can take less.

    >>> list(run_in_threads(pow, [(2, 3), (3, 2), (4, 2)], n_jobs=2))
    [8, 9, 16]
    """
    is_small = len(jobs) <= batch_size
    # Asking joblib takes as long as a small tree, but a given `n_jobs` must still be checked.
    n_threads = 1 if is_small and n_jobs is None else count_threads(n_jobs)
    if is_small or n_threads == 1:
        yield from starmap(function, jobs)
        return
    batches = [jobs[start : start + batch_size] for start in range(0, len(jobs), batch_size)]
    yield from _run_batches(function, batches, n_threads)


def _run_batches(
    function: Callable[..., Any], batches: list[Jobs], n_threads: int
) -> Iterator[Any]:
    # Not a ThreadPoolExecutor: Ctrl-C can leave one of its locks held, and Python then never exits.
    boxes: list[SimpleQueue[Any]] = [SimpleQueue() for _ in batches]
    waiting = list(zip(batches, boxes, strict=True))
    turns = iter(waiting)  # shared, so that each batch goes to one thread

    def work() -> None:
        for batch, box in turns:
            try:
                box.put(list(starmap(function, batch)))
            except BaseException as error:
                box.put(error)

    try:
        for _ in range(min(n_threads, len(batches))):
            Thread(target=work).start()
        for box in boxes:
            if isinstance(results := box.get(), BaseException):
                raise results
            yield from results
    finally:  # after an error or Ctrl-C, drop the batches that have not started
        waiting.clear()


def count_threads(n_jobs: int | None) -> int:
    """Say how many threads `n_jobs` means, under the current `joblib.parallel_config`."""
    backend, _ = get_active_backend(require="sharedmem")
    return backend.effective_n_jobs(Parallel(n_jobs, require="sharedmem").n_jobs)
