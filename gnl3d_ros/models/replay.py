"""The steps of a query as CUDA graphs, which start hundreds of small kernels in one call."""

import threading
import warnings
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from gnl3d_ros.models.bundles import refilled, tensors_of
from gnl3d_ros.models.folder import Model
from gnl3d_ros.models.padding import PaddedSteps, Shapes, fill

_KEPT = 32  # recordings
_recording = threading.Lock()  # torch allows a process one at a time


class _Recording:
    """One step at one set of shapes. It reads its own inputs, and overwrites its own outputs."""

    def __init__(
        self, call: Callable[[], Any], inputs: list[Tensor], stream: torch.cuda.Stream, pool: Any
    ) -> None:
        self.graph, self._inputs = torch.cuda.CUDAGraph(), inputs
        self._given = list(inputs)
        with _recording:
            stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(stream):
                call()  # libraries set themselves up in a first call, which cannot be recorded
                stream.synchronize()
                # Other threads may go on setting rooms.
                self.graph.capture_begin(pool, capture_error_mode="thread_local")
                try:
                    self._outputs = call()
                finally:
                    self.graph.capture_end()

    def __call__(self, given: list[Tensor]) -> Any:
        for at, new in enumerate(given):
            if new is not self._given[at]:  # the inventory seldom changes
                self._given[at] = new
                fill(self._inputs[at], new)
        self.graph.replay()
        return refilled(self._outputs, (own.clone() for _, own in tensors_of(self._outputs)))


class ReplayedSteps(PaddedSteps):
    """Records a step when it first meets its shapes, and replays it from then on."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._stream = torch.cuda.Stream(model.text.model.device)
        self._recordings: dict[tuple[str, Shapes], _Recording] = {}
        self._lock, self._can_record = threading.Lock(), True

    def _run(
        self, step: Callable[..., Any], arguments: Any, given: list[Tensor], shapes: Shapes
    ) -> Any:
        key = step.__name__, shapes
        with self._lock, torch.cuda.device(self._stream.device):
            recording = self._recordings.pop(key, None)
            if recording is None and self._can_record:
                recording = self._record(step, arguments, given, shapes)
            if recording is None:
                return super()._run(step, arguments, given, shapes)
            self._recordings[key] = recording
            if len(self._recordings) > _KEPT:
                del self._recordings[next(iter(self._recordings))]
            return recording(given)

    def _record(
        self, step: Callable[..., Any], arguments: Any, given: list[Tensor], shapes: Shapes
    ) -> _Recording | None:
        inputs = [fill(own.new_empty(to), own) for own, to in zip(given, shapes, strict=True)]
        padded = refilled(arguments, iter(inputs))
        # They can share their working memory, since outputs are copied before the next one runs.
        pool = next((own.graph.pool() for own in self._recordings.values()), None)
        try:
            return _Recording(lambda: step(**padded), inputs, self._stream, pool)
        except torch.cuda.OutOfMemoryError:
            raise
        except RuntimeError as error:  # such as a text encoder that reads a value back
            cause = " ".join(repr(error).split())[:300]
            warnings.warn(f"queries run in torch, more slowly: {cause}", stacklevel=1)
            self._can_record = False
            return None
