"""Name the objects of a labelled map from their points, with and without a model's namer.

python benchmarks/point_encoder.py MAP [--model DIR]
"""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
import typer

from gnl3d_ros import Room, load_map
from gnl3d_ros.data.catalog import kinds
from gnl3d_ros.models.folder import load_model


def colourless(room: Room) -> Room:
    colors = np.full_like(room.colors, np.nan)
    return replace(room, colors=colors, cloud=replace(room.cloud, rgb=None))


def report(classify: Callable[[Room], torch.Tensor], classes: list[str], rooms: list[Room]) -> None:
    """Top-1 accuracy. A label that is no class, nor a synonym of one, counts as a miss."""
    canonical = {word: name for name, kind in kinds().items() for word in kind.synonyms}
    canonical |= {name: name for name in classes}
    truths = [canonical.get(label, label) for room in rooms for label in room.labels]
    things = [truth not in ("wall", "floor", "ceiling") for truth in truths]
    print(f"{len(truths)} objects, {sum(things)} of them not wall, floor or ceiling")
    for colour, seen in (("without", list(map(colourless, rooms))), ("with", rooms)):
        start = time.process_time()
        guesses = [classes[row] for room in seen for row in classify(room).argmax(dim=1).tolist()]
        speed = len(guesses) / (time.process_time() - start)
        right = np.equal(truths, guesses)
        print(
            f"{colour} colour: {right.mean():.1%} of all, "
            f"{right[things].mean():.1%} of those; {speed:.0f} objects a core-second"
        )
    for label, count in Counter(truths).most_common(30):
        named = Counter(g for truth, g in zip(truths, guesses, strict=True) if truth == label)
        taken_for = ", ".join(f"{name} {times}" for name, times in named.most_common(5))
        print(f"{label:24}{named[label]:4} of {count:<4} {taken_for}")


def main(map_path: Path, model: Path | None = None) -> None:
    loaded, rooms = load_model(model), load_map(map_path)
    classes = list(loaded.config.classes)
    with torch.inference_mode():
        print("The point encoder")
        report(lambda room: loaded.points.describe(room)[1], classes, rooms)
        if loaded.namer:
            print("\nThe namer")
            report(partial(loaded.namer.name, encoder=loaded.points), classes, rooms)


if __name__ == "__main__":
    typer.run(main)
