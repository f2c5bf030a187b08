"""A model with its losses and optimisers: one step of learning, and a checkpoint of it all."""

import json
import math
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from gnl3d_ros.data.meaning import SENSES
from gnl3d_ros.models.folder import Model
from gnl3d_ros.models.listener import Scores, Voters
from gnl3d_ros.models.losses import Losses
from gnl3d_ros.training.batches import Batch
from gnl3d_ros.training.config import OptimizerConfig, RunConfig, checked_config
from gnl3d_ros.training.curriculum import most_relevant, visible_rooms

_TEXT_RATE = 0.1  # of the learning rate, for a text encoder that trains
_FOCUS_RATE = 0.3  # of it, in the second cycle
_LEAST_MATRIX = 24


class Learner(nn.Module):
    """Everything with trained weights."""

    def __init__(self, model: Model, config: RunConfig, classes: int) -> None:
        super().__init__()
        self.listener, self.limit = model.listener, model.config.listener.consensus_rooms
        self.losses = Losses(model.config.listener, config.losses, len(SENSES), classes)
        self.hides_both = config.curriculum.branches == "both"
        self.text = model.text if model.config.text.trainable else None

    def forward(self, batch: Batch, negatives: float = 1.0) -> tuple[Scores, dict[str, Tensor]]:
        """Scores and losses, with this share of negative rooms visible to the consensus."""
        query = self.listener.hear(batch.words, batch.labels)
        rooms = self.listener.scene(batch.rooms, batch.labels)
        relevance = self.listener.screen(query, rooms.label.flatten(1), rooms.summary())
        voting = rooms.mask
        if self.limit:
            rank = -batch.lots if relevance is None else relevance
            voting = voting & most_relevant(rank, len(query.states), self.limit)[:, None]
        taught = voting & visible_rooms(batch.truth.exists, batch.lots, negatives)[:, None]
        voters = Voters(
            rooms.semantic, rooms.contextual, taught if self.hides_both else voting, taught
        )
        scores = self.listener(query, self.listener.agree(query, voters), rooms)
        return scores, self.losses(self.listener, query, rooms, scores, relevance, batch.truth)


def build_optimizers(learner: Learner, config: OptimizerConfig) -> list[torch.optim.Optimizer]:
    """AdamW, and Muon if asked for. Each group's `share` scales the learning rate."""
    matrices, others = list[Tensor](), list[Tensor]()
    for weight in (*learner.listener.parameters(), *learner.losses.parameters()):
        inner = config.name == "muon" and weight.ndim == 2 and min(weight.shape) >= _LEAST_MATRIX
        (matrices if inner else others).append(weight)
    groups = [{"params": others, "share": 1.0}]
    if learner.text is not None:
        groups.append(
            {
                "params": [p for p in learner.text.parameters() if p.requires_grad],
                "share": _TEXT_RATE,
            }
        )
    rate, decay = config.learning_rate, config.weight_decay
    optimizers: list[torch.optim.Optimizer] = [
        torch.optim.AdamW(groups, rate, (0.9, 0.98), weight_decay=decay, foreach=True)
    ]
    if matrices:
        if not hasattr(torch.optim, "Muon"):
            raise ValueError("optimizer.name: muon needs torch 2.9 or newer; set it to adamw")
        group = {"params": matrices, "share": 1.0}
        optimizers.append(
            torch.optim.Muon([group], rate, decay, momentum=0.9, adjust_lr_fn="match_rms_adamw")
        )
    return optimizers


def learning_rate(config: RunConfig, step: int) -> float:
    """The rate for `step`, counted from zero."""
    settings, steps, peak = config.optimizer, config.first_cycle, config.optimizer.learning_rate
    if step >= steps:
        step, steps, peak = step - steps, config.steps - steps, _FOCUS_RATE * peak
    left = 1 - step / steps
    fall = min(left / 0.8, 1) if settings.decay == "linear" else math.sin(left * math.pi / 2) ** 2
    return peak * min((step + 1) / (settings.warmup + 1), 1) * fall


def save_checkpoint(
    path: Path,
    learner: Learner,
    optimizers: list[torch.optim.Optimizer],
    config: RunConfig,
    step: int,
) -> None:
    """Write all that a run needs to go on from `step`, as safetensors and never a pickle."""
    tensors = {f"learner/{name}": value for name, value in learner.state_dict().items()}
    for number, optimizer in enumerate(optimizers):
        for index, state in optimizer.state_dict()["state"].items():
            tensors |= {f"{number}/{index}/{name}": value for name, value in state.items()}
    partial = path.with_suffix(".partial")
    save_file(
        {k: v.contiguous() for k, v in tensors.items()},
        partial,
        {"step": str(step), "config": json.dumps(asdict(config))},
    )
    partial.replace(path)


def checkpoint_step(path: Path, config: RunConfig) -> int:
    """The step that the checkpoint at `path` reached, or zero if there is none."""
    if not path.exists():
        return 0
    try:
        with safe_open(path, "pt") as file:
            stored = file.metadata() or {}
    except SafetensorError as error:
        raise ValueError(f"{path} is not a checkpoint: {error}") from error
    if checked_config(json.loads(stored.get("config", "null"))) != config:
        raise ValueError(f"{path.parent} holds a run with another config; choose a new folder")
    return int(stored["step"])


def load_checkpoint(path: Path, learner: Learner, optimizers: list[torch.optim.Optimizer]) -> None:
    """Restore what `save_checkpoint` wrote."""
    weights: dict[str, Tensor] = {}
    states: list[dict[int, dict[str, Tensor]]] = [{} for _ in optimizers]
    for key, value in load_file(path).items():
        owner, *place = key.split("/")
        if owner == "learner":
            weights[place[0]] = value
        else:
            states[int(owner)].setdefault(int(place[0]), {})[place[1]] = value
    learner.load_state_dict(weights)
    for optimizer, state in zip(optimizers, states, strict=True):
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
