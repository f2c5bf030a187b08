"""How well a listener does on held-out generated batches."""

from collections.abc import Iterable

import torch

from gnl3d_ros.models.config import Thresholds
from gnl3d_ros.models.decoding import decode
from gnl3d_ros.training.batches import Batch
from gnl3d_ros.training.learner import Learner


@torch.no_grad()
def validate(
    learner: Learner, batches: Iterable[Batch], thresholds: Thresholds
) -> dict[str, float]:
    """Means over rooms: the best object is right, a match is found, its absence is seen, and F1."""
    tallies: dict[str, list[float]] = {"accuracy": [], "found": [], "refused": [], "f1": []}
    for batch in batches:
        scores, truth = learner(batch)[0], batch.truth
        chosen = decode(scores, thresholds, learner.losses.multi_target)[1]
        right = truth.targets.gather(1, scores.objects.argmax(dim=1, keepdim=True))[:, 0]
        f1 = (
            2 * (chosen & truth.targets).sum(dim=1) / (chosen.sum(dim=1) + truth.targets.sum(dim=1))
        )
        tallies["accuracy"] += right[truth.exists].tolist()
        tallies["found"] += chosen.any(dim=1)[truth.exists].tolist()
        tallies["refused"] += (~chosen.any(dim=1))[truth.certain & ~truth.exists].tolist()
        tallies["f1"] += f1[truth.exists].tolist()
    return {name: sum(values) / len(values) for name, values in tallies.items() if values}
