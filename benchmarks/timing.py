"""Timing a call over many inputs, and printing it beside its baseline."""

import resource
import time
from collections.abc import Callable, Iterable

import numpy as np

_WARM_UP = 3


def report(name: str, call: Callable, inputs: Iterable, against: float | None = None) -> float:
    """Print the median and 95th percentile of `call` over `inputs`, and give the median in ms."""
    times = []
    for value in inputs:
        start = time.perf_counter()
        call(value)
        times.append(1000 * (time.perf_counter() - start))
    median, tail = np.percentile(times[_WARM_UP:] if len(times) > 3 * _WARM_UP else times, [50, 95])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    ratio = f"  {median / against:.3f} of its baseline" if against else ""
    print(f"{name:48} {median:9.2f} ms  p95 {tail:9.2f} ms  peak {peak:.2f} GB{ratio}", flush=True)
    return float(median)
