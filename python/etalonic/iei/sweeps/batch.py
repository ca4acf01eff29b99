"""Many independent sweeps in one call."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import partial
from threading import Event
from typing import TYPE_CHECKING, Any

from etalonic import _core
from etalonic.errors import InputError
from etalonic.iei.sweeps.single import sweep

if TYPE_CHECKING:
    from pandas import DataFrame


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
        The classes of each sweep, in a sequence or by name.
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
    tasks = [partial(_row, str(name), list(classes), options) for name, classes in pairs]
    threads = _core.thread_count(-1 if n_jobs is None else n_jobs)
    rows = {}
    for index, row in _on_cluster(tasks, scheduler) if scheduler else _on_threads(tasks, threads):
        rows[index] = row
        if finished:
            finished(row)
    return SweepTable([rows[index] for index in range(len(tasks))])


def _row(name: str, classes: list[Any], options: dict[str, Any], **running: Any) -> SweepRow:
    try:
        found = sweep(classes, **options, **running)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if (best := found.best) is None:
        return SweepRow(name, None, None, 0.0, 1.0, 0.0, (0,) * len(classes))
    return SweepRow(
        name, best.delta, best.level, best.criterion, best.compactness, found.gain, best.radii
    )


def _on_threads(tasks: list[partial[SweepRow]], threads: int) -> Iterator[tuple[int, SweepRow]]:
    abandoned = Event()

    def stop_if_abandoned(_: float) -> None:
        if abandoned.is_set():
            raise KeyboardInterrupt

    pool, each = ThreadPoolExecutor(threads), max(1, threads // max(1, len(tasks)))
    try:
        futures = {
            pool.submit(task, n_jobs=each, progress=stop_if_abandoned): index
            for index, task in enumerate(tasks)
        }
        for future in as_completed(futures):
            yield futures[future], future.result()
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def _on_cluster(tasks: list[partial[SweepRow]], client: Any) -> Iterator[tuple[int, SweepRow]]:
    import distributed

    if not isinstance(client, distributed.Client):
        raise InputError(f"scheduler must be a dask.distributed.Client, not {client!r}")
    futures = {client.submit(task, n_jobs=1, pure=False): i for i, task in enumerate(tasks)}
    try:
        for future, row in distributed.as_completed(futures, client.loop, with_results=True):
            yield futures[future], row
    finally:
        client.cancel(list(futures))
