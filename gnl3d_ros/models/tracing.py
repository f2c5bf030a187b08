"""A model's steps as ONNX graphs, traced from torch, so that the model is written once.

A graph's inputs are named by their path in the step's arguments, such as `rooms.pairs`, and its
outputs by their path in what the step returns, such as `out.room`.
"""

import inspect
import io
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import is_dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad
from torch.overrides import TorchFunctionMode

from gnl3d_ros.models.cache import RoomIndex, encode_room
from gnl3d_ros.models.folder import Model
from gnl3d_ros.models.steps import Steps
from gnl3d_ros.scene.room import Room

_OPSET = 17
_NOUNS = ("chair", "desk", "door")
# The TorchScript exporter needs no further package. In torch 2.3 it is the default, with no switch.
_SWITCHED = "dynamo" in inspect.signature(torch.onnx.export).parameters
_TRACER: dict[str, Any] = {"dynamo": False} if _SWITCHED else {}


class Call(NamedTuple):
    """One call of a step."""

    step: Callable[..., Any]
    arguments: dict[str, Any]

    def outputs(self) -> dict[str, Tensor]:
        """What torch makes of it."""
        return dict(_tensors({"out": self.step(**self.arguments)}))


def examples(model: Model) -> dict[str, list[Call]]:
    """Calls for each graph. The first two differ in every size that can vary; the last is least."""
    cases = [
        _calls(model, "the chair between a desk and a door", [9, 7, 12], guesses=2),
        _calls(model, "two armchairs", [3, 2], guesses=0),
        _calls(model, "chair", [1], guesses=0),
    ]
    return {name: [calls[name] for calls in cases] for name in cases[0]}


def trace(model: Model, call: Call, other: Call) -> bytes:
    """The graph of `call`, in which the sizes that `other` does not share are free."""
    inputs, others = (dict(_tensors(each.arguments)) for each in (call, other))
    free = {
        name: [axis for axis, size in enumerate(own.shape) if size != others[name].shape[axis]]
        for name, own in inputs.items()
    }
    outputs, file = call.outputs(), io.BytesIO()
    free |= {name: list(range(own.dim())) for name, own in outputs.items()}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of each size that is taken as fixed; `other` tests those
        torch.onnx.export(
            _Flat(model, call).eval(),
            tuple(own.clone() for own in inputs.values()),  # or one tensor could stand for two
            file,  # type: ignore[arg-type]  # this exporter also takes a buffer
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=free,
            opset_version=_OPSET,
            **_TRACER,
        )
    return file.getvalue()


class _Flat(nn.Module):
    """A call as a module that takes and gives plain tensors."""

    def __init__(self, model: Model, call: Call) -> None:
        super().__init__()
        self.model, self.call = model, call

    def forward(self, *tensors: Tensor) -> tuple[Tensor, ...]:
        arguments = _refilled(self.call.arguments, iter(tensors))
        with _FreeSizes():
            outputs = Call(self.call.step, arguments).outputs()
        return tuple(own.clone() for own in outputs.values())


class _FreeSizes(TorchFunctionMode):
    """Traces `unflatten` as a reshape: the exporter would take its result's sizes as fixed."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is Tensor.unflatten:
            x, axis, sizes = args
            return x.reshape(*x.shape[:axis], *sizes, *x.shape[axis + 1 :])
        return func(*args, **kwargs or {})


def _calls(model: Model, text: str, counts: list[int], guesses: int) -> dict[str, Call]:
    rng, rooms = np.random.default_rng(0), {}
    for count in counts:
        # Each label is new, and none is one that a corrector would replace.
        labels = [f"{'x' * (row + 1)} {_NOUNS[row % len(_NOUNS)]}" for row in range(count)]
        centers, sizes = 4 * rng.random((count, 3)), rng.random((count, 3))
        room = Room.from_boxes(str(count), range(count), centers, sizes, labels)
        rooms[room.name] = encode_room(model, room)
    index, rows, steps = RoomIndex(model, rooms), range(len(rooms)), Steps(model)
    label, trust = (
        pad(own, (0, guesses)) for own in (index.inventory.label, index.inventory.trust)
    )
    index.inventory = inventory = replace(index.inventory, label=label, trust=trust)

    tokens, voters = model.text.tokenize([text]), index.voters(rows)
    query = steps.hear(tokens, inventory).query
    consensus = steps.agree(query, voters)
    reading = {"consensus": consensus, "rooms": index.stack(index.whole(rows))}
    calls = {
        "hear": Call(steps.hear, {"tokens": tokens, "inventory": inventory}),
        "read": Call(steps.read, {"query": replace(query, ends=None), **reading}),
    }
    if consensus is not None:
        calls["agree"] = Call(steps.agree, {"query": query, "voters": voters})
    if query.ends is not None:
        ends = torch.full_like(query.ends, 0.5)
        calls["read_between"] = Call(steps.read, {"query": replace(query, ends=ends), **reading})
    return calls


def _parts(bundle: Any) -> Mapping[str, Any]:
    if isinstance(bundle, dict):
        return bundle
    return vars(bundle) if is_dataclass(bundle) else getattr(bundle, "_asdict", dict)()


def _tensors(bundle: Any, *path: str) -> Iterator[tuple[str, Tensor]]:
    """Each tensor of nested dicts, dataclasses and named tuples, with its dotted path."""
    if isinstance(bundle, Tensor):
        yield ".".join(path), bundle
    for name, part in _parts(bundle).items():
        yield from _tensors(part, *path, name)


def _refilled(bundle: Any, tensors: Iterator[Tensor]) -> Any:
    """A bundle like this one that holds `tensors`, in the order of `_tensors`."""
    if isinstance(bundle, Tensor):
        return next(tensors)
    parts = {name: _refilled(part, tensors) for name, part in _parts(bundle).items()}
    return type(bundle)(**parts) if parts else bundle
