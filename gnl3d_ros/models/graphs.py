"""The steps of a query in ONNX Runtime, which spares Python's work for a thousand small operations.

Each run takes one thread. Threads that share one small product wait for each other, and for long
where something else has taken a core.
"""

import os
import threading
import warnings
from collections.abc import Mapping
from operator import attrgetter
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor

from gnl3d_ros.models import graph_cache
from gnl3d_ros.models.cache import Inventory
from gnl3d_ros.models.folder import Model
from gnl3d_ros.models.listener import Consensus, EncodedRooms, Query, Scores, Voters
from gnl3d_ros.models.steps import Heard, Steps
from gnl3d_ros.models.text import Tokens

# Its official builds report to their maker, from the import on, unless this is set.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()  # where the program has imported it before

_LARGE = 16 * 2**20  # bytes of input, after which a run gives its working memory back
_GIVING_BACK = onnxruntime.RunOptions()
_GIVING_BACK.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
_TOLERANCE = 5e-3
_tracing = threading.Lock()  # torch's exporter has global state


class _Graph:
    def __init__(self, serialized: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3  # errors only
        options.enable_mem_pattern = False  # it would keep a plan for each size, for good
        self._session = onnxruntime.InferenceSession(serialized, options, ["CPUExecutionProvider"])
        self._inputs = {own.name: attrgetter(own.name) for own in self._session.get_inputs()}
        self._outputs = [own.name for own in self._session.get_outputs()]

    def __call__(self, **arguments: Any) -> dict[str, Tensor]:
        given = SimpleNamespace(**arguments)
        feed = {name: get(given).numpy() for name, get in self._inputs.items()}
        large = sum(array.nbytes for array in feed.values()) > _LARGE
        arrays = self._session.run(self._outputs, feed, _GIVING_BACK if large else None)
        return dict(zip(self._outputs, map(torch.from_numpy, arrays), strict=True))


class GraphSteps(Steps):
    """The same steps, from the graphs that were traced from them."""

    def __init__(self, model: Model, graphs: Mapping[str, _Graph]) -> None:
        super().__init__(model)
        self._graphs = graphs

    def hear(self, tokens: Tokens, inventory: Inventory) -> Heard:
        out = self._graphs["hear"](tokens=tokens, inventory=inventory)
        states, mask = out["out.query.states"], out["out.query.mask"]
        query = Query(states, mask, out.get("out.query.match"), out.get("out.query.ends"))
        return Heard(query, out.get("out.chances"), out.get("out.focus"))

    def agree(self, query: Query, voters: Voters) -> Consensus | None:
        if "agree" not in self._graphs:
            return None
        out = self._graphs["agree"](query=query, voters=voters)
        return Consensus(out["out.states"], out["out.mask"])

    def read(self, query: Query, consensus: Consensus | None, rooms: EncodedRooms) -> Scores:
        graph = self._graphs["read" if query.ends is None else "read_between"]
        out = graph(query=query, consensus=consensus, rooms=rooms)
        return Scores(out["out.room"], out["out.objects"], attended=out["out.attended"])


def as_graphs(model: Model) -> Steps:
    """The steps of a model on the CPU. Its graphs are traced on their first use on a machine."""
    key = graph_cache.key_of(model, onnxruntime.__version__)
    with _tracing:
        if (graphs := graph_cache.read(key)) is None:
            try:
                graphs = _traced(model)
            except Exception as error:  # whatever an exporter makes of a user's text encoder
                cause = " ".join(repr(error).split())[:300]
                warnings.warn(f"queries run in torch, more slowly: {cause}", stacklevel=3)
                return Steps(model)
            graph_cache.write(key, graphs)
    return GraphSteps(model, {name: _Graph(own) for name, own in graphs.items()})


@torch.no_grad()
def _traced(model: Model) -> dict[str, bytes]:
    """Graphs that give torch's results, also for sizes that they were not traced with."""
    from gnl3d_ros.models.tracing import examples, trace

    graphs = {}
    for name, calls in examples(model).items():
        graphs[name] = trace(model, *calls[:2])
        graph = _Graph(graphs[name])
        for call in calls:
            torch.testing.assert_close(
                graph(**call.arguments), call.outputs(), atol=_TOLERANCE, rtol=_TOLERANCE
            )
    return graphs
