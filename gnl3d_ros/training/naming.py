"""Training of the namer on generated scans, and of the corrector on a segmenter's mistakes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from tqdm import trange

from gnl3d_ros.data.found import as_found
from gnl3d_ros.data.layout import furnish
from gnl3d_ros.data.scans import scan
from gnl3d_ros.models.folder import Model
from gnl3d_ros.models.inputs import stack_padded
from gnl3d_ros.models.namer import Corrector, Namer, RoomClassifier, label_looks, surroundings
from gnl3d_ros.models.object_points import object_points
from gnl3d_ros.models.pointnet import PointEncoder
from gnl3d_ros.models.text import plain_label
from gnl3d_ros.scene.room import Room
from gnl3d_ros.training.points import PointTraining, fit, held_out, varied

_BATCH, _POOL = 12, 120  # rooms of a step, drawn from this many of like size
_COPIES = 6  # of each of the corrector's rooms, each with further mistakes
_CORRECTING = PointTraining(steps=900, learning_rate=3e-3)


def train_namer(
    namer: Namer,
    encoder: PointEncoder,
    classes: Sequence[str],
    settings: PointTraining,
    seed: int,
    device: torch.device | str,
) -> float:
    """Train `namer`, and return its accuracy on a few scans that it has not seen."""
    rng, index = np.random.default_rng([seed, 1]), {name: row for row, name in enumerate(classes)}
    namer, encoder = namer.to(device), encoder.to(device).eval()

    def labelled(count: int) -> Iterator[tuple[Room, NDArray]]:
        for _ in trange(count, desc="scans"):
            room = scan("generated", as_found(furnish(rng), rng), rng, wear=rng.uniform(0.5, 1.6))
            yield room, np.array([index[label] for label in room.labels])

    held = held_out(settings.rooms)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        samples = [_sample(encoder, *own) for own in labelled(settings.rooms - held)]
        slower = replace(settings, learning_rate=settings.learning_rate / 2)
        fit(namer, _steps(namer, samples, 0.5, rng, device), slower, "namer")
    with torch.no_grad():
        right = [
            namer.name(room, encoder).argmax(dim=1).cpu().numpy() == labels
            for room, labels in labelled(held)
        ]
    return float(np.concatenate(right).mean())


def train_corrector(
    corrector: Corrector,
    model: Model,
    rooms: Sequence[tuple[Room, Room]],
    seed: int,
    device: torch.device | str,
) -> None:
    """Train `corrector` on pairs of a room with true labels and the same with the segmenter's."""
    rng, index = np.random.default_rng([seed, 2]), {"": -1}
    index |= {name: row for row, name in enumerate(model.config.corrected)}
    given = defaultdict[str, list[str]](list)
    for true, seen in rooms:
        for label, other in zip(true.labels, seen.labels, strict=True):
            given[label].append(other)
    mistakes = {label: [own for own in all_ if own != label] for label, all_ in given.items()}

    def worse(label: str, other: str, chance: float) -> str:
        """A segmenter errs more in new rooms than in those that it learned from."""
        errs = rng.random() < chance * min(4 * len(mistakes[label]) / len(given[label]), 1)
        return mistakes[label][rng.integers(len(mistakes[label]))] if errs else other

    samples = []
    for true, seen in rooms:
        classes = np.array([index[plain_label(label)] + 1 for label in true.labels])
        around = surroundings(true)
        for chance in rng.uniform(0.1, 0.5, _COPIES):
            labels = [worse(*own, chance) for own in zip(true.labels, seen.labels, strict=True)]
            samples.append((label_looks(labels, model.text).half().cpu().numpy(), *around, classes))
    samples = [sample for sample in samples if sample[-1].any()]
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        steps = _steps(corrector.to(device), samples, 0.15, rng, device)
        count = min(_CORRECTING.steps, 5 * len(samples))  # a few rooms are soon learned
        fit(corrector, steps, replace(_CORRECTING, steps=count), "corrector")


@torch.no_grad()
def _sample(encoder: PointEncoder, room: Room, labels: NDArray) -> tuple[NDArray, ...]:
    points = encoder.encode(varied(object_points(room, encoder.config.points)))[0]
    return points.half().cpu().numpy(), *surroundings(room), labels + 1  # zero is padding


def _steps(
    classifier: RoomClassifier,
    samples: Sequence[tuple[NDArray, ...]],
    blurred: float,
    rng: np.random.Generator,
    device: torch.device | str,
) -> Iterator[tuple[Tensor, Tensor]]:
    """Logits and their classes. A `blurred` share of objects partly looks like other objects.

    That, and hiding a fifth as many, keeps the classifier from trusting the looks alone.
    """
    samples = sorted(samples, key=lambda sample: len(sample[0]))
    while True:
        rows = rng.integers(len(samples)) + rng.integers(-_POOL // 2, _POOL // 2, _BATCH)
        rows = rows.clip(0, len(samples) - 1) if len(samples) > 4 * _POOL else rows % len(samples)
        looks, objects, pairs, labels = map(
            stack_padded, zip(*(samples[row] for row in rows), strict=True)
        )
        mask, looks, lots = labels > 0, looks.float(), torch.rand(*labels.shape, 1)
        others = looks[mask][torch.randint(int(mask.sum()), mask.shape)]
        looks = torch.lerp(looks, others, (lots < blurred) * torch.rand_like(lots))
        inputs = looks * (lots < 1 - blurred / 5), objects + 0.08 * torch.randn_like(objects)
        logits = classifier(*(part.to(device) for part in (*inputs, pairs.float(), mask)))
        yield logits[mask], labels[mask] - 1
