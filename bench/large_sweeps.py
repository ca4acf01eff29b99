"""The figures in docs/large-sweeps.md: `python bench/large_sweeps.py SCRATCH_FOLDER`.

It writes 4 GB to the folder and removes it again. Peak memory is read as Linux reports it.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import tifffile
from skimage import data

from etalonic import iei

DELTAS, LEVELS = np.arange(1, 129), np.arange(1, 20) / 20
TEXTURES = [data.brick(), data.grass(), data.gravel(), data.camera()]


def mosaics(rows, columns):
    return [
        np.tile(t, (-(-rows // 512), -(-columns // 512)))[:rows, :columns].copy() for t in TEXTURES
    ]


def best_time(call):
    return min(timeit.repeat(call, number=1, repeat=7))


def costs():
    print("| Input | Grid | Time | Per row | Per value | Per value and grid point |")
    print("|---|---|--:|--:|--:|--:|")
    for rows, columns, deltas, levels in [
        (4096, 4096, DELTAS, LEVELS),
        (4096, 4096, DELTAS, np.arange(1, 100) / 100),
        (4096, 4096, DELTAS, [0.5]),
        (4096, 4096, DELTAS[7::8], LEVELS),
        (32768, 512, DELTAS, LEVELS),
        (262144, 64, DELTAS, LEVELS),
    ]:
        classes = mosaics(rows, columns)
        seconds = best_time(partial(iei.sweep, classes, deltas, levels, n_jobs=1))
        row = seconds / (4 * rows) * 1e9
        print(
            f"| 4×{rows}×{columns} | {len(deltas)}×{len(levels)} | {seconds * 1e3:.0f} ms "
            f"| {row / 1e3:.2g} µs | {row / columns:.2g} ns "
            f"| {row / columns / len(deltas) / len(levels) * 1e3:.2g} ps |"
        )


def threads():
    classes = mosaics(4096, 4096)
    one, two = (best_time(lambda n=n: iei.sweep(classes, DELTAS, LEVELS, n_jobs=n)) for n in (1, 2))
    print(f"4×4096×4096: two threads are {one / two:.2f} times as fast as one")


def on_disk(folder):
    print("| Files | Size | Time | Peak memory |\n|---|--:|--:|--:|")
    pages = mosaics(4096, 4096)
    for suffix, count in ((".npy", 1), (".npy", 6), (".npy", 60), (".tif", 60)):
        paths = [Path(folder) / f"{k}{suffix}" for k in range(len(pages))]
        for path, page in zip(paths, pages, strict=True):
            shape = (count, *page.shape)
            if suffix == ".npy":
                np.lib.format.open_memmap(path, "w+", page.dtype, shape)[:] = page
            else:
                tifffile.memmap(path, shape=shape, dtype=page.dtype, photometric="minisblack")[
                    :
                ] = page
        os.sync()
        seconds, peak = run_command(*paths, "--deltas", "1:128")
        size = sum(path.stat().st_size for path in paths)
        print(f"| `{suffix}` | {size / 1e9:.2f} GB | {seconds:.2f} s | {peak:.0f} MB |")
        for path in paths:
            path.unlink()


def run_command(*arguments):
    """The seconds that `etalonic sweep` reports, and its process's peak megabytes."""
    program = (
        "import atexit, sys; from etalonic.cli.app import main;"
        "atexit.register(lambda: sys.stderr.write(open('/proc/self/status').read())); main()"
    )
    command = [sys.executable, "-c", program, "sweep", *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return json.loads(done.stdout)["seconds"], int(
        re.search(r"VmHWM:\s*(\d+)", done.stderr)[1]
    ) / 1e3


def on_a_cluster():
    import dask.array as da
    from distributed import Client

    local = [iei.Stack([page] * 16) for page in mosaics(4096, 4096)]
    alone = best_time(lambda: iei.sweep(local, DELTAS, LEVELS, n_jobs=2))
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        spread = client.persist(
            [da.tile(da.from_array(t), (128, 8)).rechunk((16384, -1)) for t in TEXTURES]
        )
        together = best_time(lambda: iei.sweep(spread, DELTAS, LEVELS, scheduler=client))
    print(f"1.07 GB in memory: {alone:.2f} s on two threads, {together:.2f} s on two Dask workers")


if __name__ == "__main__":
    costs()
    threads()
    with tempfile.TemporaryDirectory(dir=sys.argv[1]) as scratch:
        on_disk(scratch)
    on_a_cluster()
