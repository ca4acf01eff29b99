"""Streams, clusters and batches give what one sweep in memory gives."""

import os
import subprocess
import sys
import tracemalloc

import dask.array as da
import numpy as np
import pytest

from etalonic import InputError, iei


@pytest.fixture(scope="module")
def classes():
    rng = np.random.default_rng(0)
    return [rng.normal(rng.normal(0, 1, 90), 0.8, (rows, 90)) for rows in (700, 333, 512)]


@pytest.fixture(scope="module")
def expected(classes):
    found = iei.sweep(classes)
    assert found.best
    return found


def assert_identical(found, expected):
    np.testing.assert_array_equal(found.centre, expected.centre)
    np.testing.assert_array_equal(found.surface, expected.surface)
    assert found.best == expected.best
    for ours, theirs in zip(found.containers, expected.containers, strict=True):
        np.testing.assert_array_equal(ours.by_radius.beta, theirs.by_radius.beta)


def mapped(rows, path, mode="r"):
    np.save(path, rows)
    return np.load(path, mmap_mode=mode)


@pytest.mark.parametrize("budget", [100_000, 10**9])
def test_memory_maps_stream_in_blocks(classes, expected, tmp_path, budget):
    maps = [mapped(rows, tmp_path / f"{k}.npy") for k, rows in enumerate(classes)]
    assert_identical(iei.sweep(maps, memory_budget=budget), expected)


def test_private_edits_to_a_map_survive_streaming(classes, expected, tmp_path):
    edited = mapped(np.zeros_like(classes[0]), tmp_path / "0.npy", "c")
    edited[:] = classes[0]
    assert_identical(iei.sweep([edited, *classes[1:]], memory_budget=100_000), expected)


def test_a_stack_is_one_class(classes, expected):
    stacks = [iei.Stack(np.split(rows, [1, 1, 200])) for rows in classes]
    assert_identical(iei.sweep(stacks), expected)
    assert_identical(iei.sweep(stacks, memory_budget=100_000), expected)
    np.testing.assert_array_equal(stacks[0].rows(150, 260), classes[0][150:260])


class Generated:
    """Rows that exist only while they are being read."""

    dtype = np.dtype(np.uint8)

    def __init__(self, rows, period):
        self.shape, self.pattern = (rows, 1024), np.arange(1024) // period % 2 * 50

    def __getitem__(self, rows):
        return np.tile(self.pattern.astype(np.uint8), (len(range(self.shape[0])[rows]), 1))


def test_a_wrapper_of_dask_such_as_xarray_is_read_by_slices():
    class Wrapper(Generated):
        def __dask_graph__(self):
            return None

    assert iei.sweep([Wrapper(20, 2), Wrapper(20, 4)], [10]).containers[0].centre_distance == 512


def test_only_a_block_is_read_at_a_time():
    tracemalloc.start()
    found = iei.sweep([Generated(20_000, 2), Generated(20_000, 4)], [10], memory_budget=4 << 20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.containers[0].centre_distance == 512
    assert peak < 4 << 20


@pytest.mark.parametrize("chunks", [(100, -1), (257, 31), (-1, 7), ((0, 300, 33), -1)])
def test_dask_arrays_chunked_in_any_way(classes, expected, chunks):
    assert_identical(
        iei.sweep([classes[0], da.from_array(classes[1], chunks), classes[2]]), expected
    )


def test_dask_arrays_of_unknown_length(classes, expected):
    lazy = da.from_array(np.r_[classes[0], np.full((9, 90), 99)], (100, -1))
    assert_identical(iei.sweep([lazy[lazy[:, 0] < 99], *classes[1:]]), expected)


@pytest.mark.parametrize(
    "wrap", [lambda x: da.from_array(x, 50), lambda x: iei.Stack(np.split(x, [9]))]
)
def test_a_bad_value_is_placed_in_its_class(classes, wrap):
    spoiled = classes[1].copy()
    spoiled[222, 66] = np.nan
    with pytest.raises(InputError, match="class 1, row 222, column 66") as caught:
        iei.sweep([classes[0], wrap(spoiled)], memory_budget=100_000)
    assert (caught.value.item, caught.value.row) == (1, 222)


def test_a_worker_may_die(classes, expected, cluster, tmp_path):
    def die_once(block, marker=tmp_path / "died"):
        reads = tmp_path / "reads"
        with reads.open("a") as file:
            file.write(".")
        if reads.stat().st_size > 15 and not marker.exists():  # well into the later passes
            marker.touch()
            os._exit(1)
        return block

    fragile = da.from_array(classes[0], (100, -1)).map_blocks(die_once, meta=np.empty((0, 0)))
    assert_identical(iei.sweep([fragile, *classes[1:]], scheduler=cluster), expected)
    assert (tmp_path / "died").exists()


def test_a_batch_is_a_table_of_single_sweeps(classes, cluster):
    jobs = {"second": classes[:2], "third": classes[::2], "itself": [classes[0]] * 2}
    seen = []
    table = iei.sweep_many(jobs, n_jobs=2, finished=seen.append, criterion="kullback")
    assert table == iei.sweep_many(jobs, scheduler=cluster, criterion="kullback")
    assert sorted(row.name for row in seen) == sorted(jobs)
    frame, single = (
        table.to_frame().set_index("name"),
        iei.sweep(classes[::2], criterion="kullback"),
    )
    assert frame.loc["third", ["delta", "level", "radius 1"]].tolist() == [
        single.best.delta,
        single.best.level,
        single.best.radii[1],
    ]
    assert np.isnan(frame.loc["itself", "delta"])


def test_a_batch_draws_its_jobs_as_it_goes(classes):
    def stop(row):
        raise KeyboardInterrupt

    jobs = iter([classes] * 100_000)
    with pytest.raises(KeyboardInterrupt):
        iei.sweep_many(jobs, finished=stop)
    assert len(list(jobs)) > 98_000


def test_a_batch_names_the_sweep_that_failed(classes):
    with pytest.raises(InputError, match=r"^lonely: a sweep needs at least two classes"):
        iei.sweep_many({"pair": classes[:2], "lonely": classes[:1]})


def test_ctrl_c_stops_a_sweep_that_would_take_many_minutes():
    program = """
import signal, sys, numpy as np
from etalonic import iei
sweep, rows = iei.sweep, np.random.default_rng(0).random((2, 4000, 4000), np.float32)
signal.signal(signal.SIGALRM, signal.default_int_handler)
try:
    signal.alarm(1)
    sweep(rows, np.linspace(0, 1, 10**6), [0.5], n_jobs=2)
except KeyboardInterrupt:
    sys.exit(130)
"""
    assert subprocess.run([sys.executable, "-c", program], timeout=120).returncode == 130


@pytest.mark.parametrize("n_jobs", [2, 5])
def test_threads_share_a_large_sweep(n_jobs):
    rng = np.random.default_rng(1)
    classes = [
        rng.integers(0, 90, (rows, 1200), np.uint8) + rng.integers(0, 60, 1200, np.uint8)
        for rows in (4500, 2100, 3000)
    ]
    assert_identical(iei.sweep(classes, n_jobs=n_jobs), iei.sweep(classes, n_jobs=1))
    assert iei.sweep(classes).best.criterion > 0.5
