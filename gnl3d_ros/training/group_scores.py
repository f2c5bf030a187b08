"""GNL3D's mAcc and mF1 on groups of rooms (section 4.2), through `Grounder`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice
from random import Random
from statistics import fmean
from typing import Any, get_args

from tqdm import tqdm

from gnl3d_ros.data.grouped import Case, NegativeRooms, Negatives, Targets, grouped
from gnl3d_ros.data.referit3d import Reference
from gnl3d_ros.grounder import Grounder
from gnl3d_ros.scene.result import Target
from gnl3d_ros.scene.room import Room
from gnl3d_ros.training.evaluate import by_subset


def group_score(case: Case, found: Sequence[Target], targets: Targets) -> float:
    """The mean over the group's rooms of F1, or of accuracy if each has a `single` target."""
    answers = defaultdict[str, set[int]](set)
    for target in found:
        if targets == "multi" or not answers[target.room]:
            answers[target.room].add(target.instance_id)
    return fmean(
        2 * len(answers[room] & ids) / (len(answers[room]) + len(ids)) if ids else not answers[room]
        for room, ids in case.targets.items()
    )


def evaluate_groups(
    grounder: Grounder,
    true: Mapping[str, Room],
    seen: Mapping[str, Room],
    references: Sequence[Reference],
    targets: Targets,
    limit: int | None = None,
) -> dict[str, Any]:
    """Scores for each kind of negative room, on up to `limit` groups of each.

    Groups are built from the `true` labels, and the model is shown the `seen` ones. Without
    negatives every room is known to hold a target, so the room threshold is zero there.
    """
    built, negatives = grouped(references, true, targets, seed=0), NegativeRooms(true)
    order, threshold = Random(0).sample(built.cases, len(built.cases)), grounder.room_threshold
    marks = defaultdict[str, list[float]](list)
    try:
        for kind in get_args(Negatives):
            cases = islice(negatives.added(order, kind, seed=0), limit)
            grounder.room_threshold = 0.0 if kind == "none" else threshold
            for case in tqdm(cases, desc=f"negatives: {kind}", disable=None):
                for name in case.targets.keys() - grounder.rooms.keys():
                    grounder.set_room(built.room(name, seen))
                found = grounder.ground(case.reference.text, rooms=case.targets).targets
                for subset in ("all", "single" if len(case.targets) == 1 else "multiple"):
                    marks[f"negatives {kind}/{subset}"].append(group_score(case, found, targets))
                for name in case.targets.keys() & built.merges.keys():
                    grounder.remove_room(name)
    finally:
        grounder.room_threshold = threshold
    if not (overall := marks.get("negatives absent/all")):
        raise ValueError("the sentences and the map give no group with a negative room")
    return {
        "count": len(overall),
        "accuracy": fmean(overall),
        "groups": built.sizes(),
        "subsets": by_subset(marks),
    }
