"""`pytest bench` times etalonic beside its peers, on one thread, and prints the table of ratios."""

import time
from collections import defaultdict

import pytest
from threadpoolctl import threadpool_limits

OURS = "etalonic"
seconds = defaultdict(dict)


@pytest.fixture
def measure(benchmark):
    """measure(workload, contender, call) records the best time of about half a second of calls.

    `share` is the part of the workload that a very slow contender's call does.
    """

    def run(workload, contender, call, share=1):
        benchmark.group, benchmark.name = workload, contender
        with threadpool_limits(1):
            start = time.perf_counter()
            call()
            once = time.perf_counter() - start
            rounds, iterations = min(200, int(0.5 / once)) + 1, 100 if once < 1e-4 else 1
            result = benchmark.pedantic(call, rounds=rounds, iterations=iterations)
        seconds[workload][contender] = benchmark.stats.stats.min / share
        return result

    return run


def three_digits(value):
    return f"{float(f'{value:.3g}'):,.10g}"


def duration(value):
    unit, size = next(
        u for u in (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)) if value >= u[1]
    )
    return f"{three_digits(value / size)} {unit}"


def pytest_terminal_summary(terminalreporter):
    write = terminalreporter.write_line
    write("| Workload | etalonic | Times faster than |")
    write("|---|--:|---|")
    for workload, times in seconds.items():
        if ours := times.get(OURS):
            peers = sorted((t, name) for name, t in times.items() if name != OURS)
            ratios = "; ".join(f"{name} {three_digits(t / ours)}×" for t, name in peers)
            write(f"| {workload} | {duration(ours)} | {ratios} |")
