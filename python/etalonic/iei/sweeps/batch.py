"""Many independent sweeps in one call."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from queue import SimpleQueue
from threading import Event
from typing import TYPE_CHECKING, Any

from etalonic import _core
from etalonic.errors import InputError, naming
from etalonic.iei.sweeps.single import sweep
from etalonic.jobs import EVERY_CORE, checked_jobs

if TYPE_CHECKING:
    from pandas import DataFrame

_QUEUED = 1024
"""Sweeps handed out ahead: enough for a cluster, and few enough to start and stop at once."""


@dataclass(frozen=True)
class SweepRow:
    """One sweep's best point. `delta` and `level` are None where no container exists."""

    name: str
    delta: float | None
    level: float | None
    criterion: float
    compactness: float
    gain: float
    radii: Sequence[int]


@dataclass(frozen=True)
class SweepTable:
    """The `rows` of a batch of sweeps, in the order given."""

    rows: list[SweepRow]

    def to_frame(self) -> DataFrame:
        from pandas import DataFrame

        frame = DataFrame(map(vars, self.rows), columns=list(SweepRow.__annotations__))
        return frame.join(DataFrame(frame.pop("radii").tolist()).add_prefix("radius "))


def sweep_many(
    jobs: Mapping[Any, Iterable[Any]] | Iterable[Iterable[Any]],
    *,
    n_jobs: int | None = None,
    scheduler: Any = None,
    finished: Callable[[SweepRow], None] | None = None,
    **options: Any,
) -> SweepTable:
    """Sweep each set of classes on its own, and tabulate the best points.

    Parameters
    ----------
    jobs
        The classes of each sweep, by name or in any iterable, which is drawn on as sweeps finish.
    n_jobs
        Threads; by default every core.
    scheduler
        A `dask.distributed.Client` to run the sweeps on instead.
    finished
        Called in this thread with each row as soon as it is ready, in any order.
    **options
        For `sweep`: deltas, levels, base, scale, criterion, memory_budget.
    """
    pairs = jobs.items() if isinstance(jobs, Mapping) else enumerate(jobs)
    tasks = (partial(_row, str(name), list(classes), options) for name, classes in pairs)
    first = list(islice(tasks, _QUEUED))
    done: SimpleQueue[Future[SweepRow]] = SimpleQueue()
    running: dict[Future[SweepRow], int] = {}
    rows: dict[int, SweepRow] = {}

    def collect_until(left: int) -> None:
        while len(running) > left or not done.empty():
            future = done.get()
            row = rows[running.pop(future)] = future.result()
            if finished:
                finished(row)

    with _cluster(scheduler) if scheduler else _threads(n_jobs, len(first)) as (pool, arguments):
        for index, task in enumerate(chain(first, tasks)):
            running[future := pool.submit(task, **arguments)] = index
            future.add_done_callback(done.put)
            collect_until(_QUEUED)
        collect_until(0)
    return SweepTable([rows[index] for index in range(len(rows))])


def _row(name: str, classes: list[Any], options: dict[str, Any], **running: Any) -> SweepRow:
    with naming(name):
        found = sweep(classes, **options, **running)
    if (best := found.best) is None:
        return SweepRow(name, None, None, 0.0, 1.0, 0.0, (0,) * len(classes))
    return SweepRow(
        name, best.delta, best.level, best.criterion, best.compactness, found.gain, best.radii
    )


@contextmanager
def _threads(n_jobs: int | None, sweeps: int) -> Iterator[tuple[Executor, dict[str, Any]]]:
    """Where the sweeps run, and with what arguments."""
    threads, abandoned = _core.thread_count(checked_jobs(n_jobs, EVERY_CORE)), Event()

    def stop_if_abandoned(_: float) -> None:
        if abandoned.is_set():
            raise KeyboardInterrupt

    pool = ThreadPoolExecutor(threads)
    try:
        yield pool, {"n_jobs": max(1, threads // max(1, sweeps)), "progress": stop_if_abandoned}
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(client: Any) -> Iterator[tuple[Executor, dict[str, Any]]]:
    if not hasattr(client, "get_executor"):
        raise InputError(f"scheduler must be a dask.distributed.Client, not {client!r}")
    pool = client.get_executor(pure=False)
    try:
        yield pool, {"n_jobs": 1}
    finally:
        pool.shutdown(wait=False)  # cancels what is left
