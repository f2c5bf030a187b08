"""Train the point encoder, or load it, and name the objects of a labelled map from points alone.

python benchmarks/point_encoder.py MAP WEIGHTS [--train]
"""

import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import torch
import typer
from safetensors.torch import load_file, save_file

from gnl3d_ros.data.catalog import kinds
from gnl3d_ros.io.maps import load_map
from gnl3d_ros.models.object_points import object_points
from gnl3d_ros.models.pointnet import PointEncoder, PointNetConfig
from gnl3d_ros.scene.room import Room
from gnl3d_ros.training.points import PointTraining, train_point_encoder


def report(encoder: PointEncoder, rooms: list[Room]) -> None:
    """Top-1 accuracy. A label that is no class, nor a synonym of one, counts as a miss."""
    classes = list(kinds())
    canonical = {word: name for name, kind in kinds().items() for word in kind.synonyms}
    canonical |= {name: name for name in classes}
    truths = [canonical.get(label, label) for room in rooms for label in room.labels]
    things = [truth not in ("wall", "floor", "ceiling") for truth in truths]
    print(f"{len(truths)} objects, {sum(things)} of them not wall, floor or ceiling")
    for colour in (False, True):
        guesses, start = [], time.process_time()
        for room in rooms:
            objects = object_points(room, encoder.config.points)
            with torch.no_grad():
                logits = encoder(replace(objects, rgb=objects.rgb * colour))[1]
            guesses += [classes[row] for row in logits.argmax(dim=1).tolist()]
        speed = len(guesses) / (time.process_time() - start)
        right = torch.tensor([a == b for a, b in zip(truths, guesses, strict=True)]).float()
        print(
            f"{'with' if colour else 'without'} colour: {right.mean():.1%} of all, "
            f"{right[things].mean():.1%} of those; {speed:.0f} objects a core-second"
        )
    for label, count in Counter(truths).most_common(30):
        named = Counter(g for truth, g in zip(truths, guesses, strict=True) if truth == label)
        taken_for = ", ".join(f"{name} {times}" for name, times in named.most_common(5))
        print(f"{label:24}{named[label]:4} of {count:<4} {taken_for}")


def main(map_path: Path, weights: Path, train: bool = False, seed: int = 0) -> None:
    encoder = PointEncoder(PointNetConfig(), len(kinds()))
    if train:
        start = time.process_time()
        accuracy = train_point_encoder(encoder, list(kinds()), PointTraining(), seed, "cpu")
        print(f"trained in {time.process_time() - start:.0f} core-seconds")
        print(f"held-out generated rooms: {accuracy:.1%}")
        save_file(encoder.state_dict(), weights)
    encoder.load_state_dict(load_file(weights))
    report(encoder.eval(), load_map(map_path))


if __name__ == "__main__":
    typer.run(main)
