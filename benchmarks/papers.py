"""Train and score the entries of experiments.yaml, and write each one's results/NAME.json.

    python benchmarks/papers.py SCANNET REFERIT3D RUNS NAME [NAME ...]

SCANNET holds objects.csv, splits.csv and scans/. Models go under RUNS, and a stopped run resumes.
"""

import argparse
import csv
import json
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

import yaml

from gnl3d_ros import Grounder, Room, load_map
from gnl3d_ros.data.tracks import relabelled
from gnl3d_ros.models.folder import Model, load_model
from gnl3d_ros.training.config import RunConfig, checked_config, overlaid
from gnl3d_ros.training.evaluate import evaluate, references_in
from gnl3d_ros.training.group_scores import evaluate_groups
from gnl3d_ros.training.run import Run

HERE = Path(__file__).parent
EXPERIMENTS = yaml.safe_load((HERE / "experiments.yaml").read_text(encoding="utf-8"))


def experiment(name: str) -> dict[str, Any]:
    """An entry, laid over its `base`."""
    own = EXPERIMENTS[name]
    return overlaid(experiment(own["base"]), own) if "base" in own else own


class Bench:
    """The data, and the folder of the runs."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.predicted = options, options.referit3d / "predicted_labels.csv"
        with (options.scannet / "splits.csv").open() as file:
            self.splits = {row["room"]: row["split"] for row in csv.DictReader(file)}

    @cached_property
    def test_rooms(self) -> dict[str, list[Room]]:
        """The rooms of the test sentences, on each track."""
        rooms = load_map(self.options.scannet / "objects.csv")
        rooms = [room for room in rooms if self.splits[room.name] == "val"]
        return {"given": rooms, "predicted": relabelled(rooms, self.predicted)}

    def train(self, name: str) -> Path:
        """The folder of this entry's model, trained if it is not yet."""
        options, entry = self.options, experiment(name)
        config = checked_config(entry["config"])
        if "from" in entry:
            config = replace(config, start_from=str(self.train(entry["from"])))
        Run(self._with_data(config, entry), options.runs / name).advance(config.steps)
        return options.runs / name

    def _with_data(self, config: RunConfig, entry: dict[str, Any]) -> RunConfig:
        if "sentences" not in entry:
            return config
        self.options.runs.mkdir(parents=True, exist_ok=True)
        listed = self.options.runs / "train_rooms.txt"
        listed.write_text("\n".join(n for n, split in self.splits.items() if split == "train"))
        own = replace(
            config.own,
            map=str(self.options.scannet / "objects.csv"),
            sentences=tuple(str(self.options.referit3d / name) for name in entry["sentences"]),
            room_list=str(listed),
            other_labels=str(self.predicted),
        )
        return replace(config, own=own)

    def score(self, model: Model, what: str) -> dict[str, Any]:
        """One of an entry's `scores`, on each track."""
        options, scores = self.options, {}
        if what == "scans":
            scans = load_map(options.scannet / "scans")
            tracks, file = {"given": scans, "hidden": relabelled(scans, None)}, "sr3d_train.csv"
        else:
            tracks, file = self.test_rooms, f"{'nr3d' if what == 'nr3d' else 'sr3d'}_test.csv"
        named = {track: {room.name: room for room in rooms} for track, rooms in tracks.items()}
        references = references_in(options.referit3d / file, named["given"])[0]
        sample = Random(0).sample(references, min(options.sentences, len(references)))
        for track, rooms in named.items():
            scores[track] = (
                evaluate_groups(
                    Grounder(model), named["given"], rooms, references, what, options.groups
                )
                if what in ("single", "multi")
                else evaluate(Grounder(model), rooms.values(), sample)
            )
        return scores

    def run(self, name: str) -> dict[str, Any]:
        """What this entry's result file holds."""
        entry = experiment(name)
        source = entry.get("weights", name)
        trained, config = (
            load_model(self.train(source)),
            checked_config(experiment(source)["config"]),
        )
        listener = replace(trained.config.listener, **entry.get("listener", {}))
        model = Model(replace(trained.config, listener=listener), trained.text)
        model.load_state_dict(trained.state_dict())
        return {
            "config": asdict(replace(config, model=replace(model.config, classes=()))),
            "seed": config.seed,
            "steps": config.steps,
            "metrics": {what: self.score(model, what) for what in entry["scores"]},
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("scannet", "referit3d", "runs"):
        parser.add_argument(name, type=Path)
    parser.add_argument("names", nargs="+", choices=list(EXPERIMENTS), metavar="NAME")
    parser.add_argument("--sentences", type=int, default=20_000, help="score at most this many")
    parser.add_argument("--groups", type=int, default=500, help="of each kind")
    options = parser.parse_args()
    bench = Bench(options)
    for name in options.names:
        text = json.dumps(bench.run(name), indent=1)
        (HERE / "results").mkdir(exist_ok=True)
        (HERE / "results" / f"{name}.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
