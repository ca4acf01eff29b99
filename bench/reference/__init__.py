"""Plain-Python twins of the core: oracles for the tests, and the slow side of the benchmarks."""
