"""Timing a call over many inputs, and printing it beside its baseline."""

import resource
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

_WARM_UP = 3
_TURN = 10  # inputs


class Done(float):
    """A reading of `time.perf_counter`."""


class Turns:
    """Times calls in short turns, so that a machine whose speed drifts treats them alike."""

    def __init__(self) -> None:
        self._times: dict[str, list[float]] = defaultdict(list)

    def take(self, inputs: Sequence, calls: Mapping[str, Callable]) -> None:
        for start in range(0, len(inputs), _TURN):
            for name, call in calls.items():
                self._times[name] += [milliseconds(call, own) for own in inputs[start:][:_TURN]]

    def report(self) -> list[float]:
        """Print each call against the first, and give their medians."""
        medians: list[float] = []
        for name, times in self._times.items():
            medians.append(summary(name, times, medians[0] if medians else None))
        return medians


def report(name: str, call: Callable, inputs: Iterable, against: float | None = None) -> float:
    """Print the median and 95th percentile of `call` over `inputs`, and give the median in ms."""
    return summary(name, [milliseconds(call, value) for value in inputs], against)


def milliseconds(call: Callable, value: object) -> float:
    """How long the call takes. One that returns `Done` says itself when it ended."""
    start = time.perf_counter()
    done = call(value)
    return 1000 * ((done if isinstance(done, Done) else time.perf_counter()) - start)


def summary(name: str, times: list[float], against: float | None = None) -> float:
    median, tail = np.percentile(times[_WARM_UP:] if len(times) > 3 * _WARM_UP else times, [50, 95])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    ratio = f"  {median / against:.3f} times" if against else ""
    print(f"{name:48} {median:9.2f} ms  p95 {tail:9.2f} ms  peak {peak:.2f} GB{ratio}", flush=True)
    return float(median)
