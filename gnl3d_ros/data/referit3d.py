"""Sentences in the CSV columns of ReferIt3D (Achlioptas and others, ECCV 2020)."""

import re
from dataclasses import dataclass
from pathlib import Path

from gnl3d_ros.io.tables import read_table
from gnl3d_ros.io.text import whole_number

_VIEW_WORDS = {
    "front",
    "behind",
    "back",
    "right",
    "left",
    "facing",
    "leftmost",
    "rightmost",
    "looking",
    "across",
}


@dataclass(frozen=True)
class Reference:
    """A sentence about one object."""

    text: str
    room: str
    target: int
    subsets: tuple[str, ...]
    """Easy or hard, view-dependent or not, and Sr3D's relation, as far as the file tells."""


def read_references(path: Path) -> list[Reference]:
    """The rows of a file with the columns `scan_id`, `target_id` and `utterance`."""
    references = []
    for row in read_table(path, ["scan_id", "target_id", "utterance"]):
        try:
            target = whole_number(row["target_id"])
        except ValueError as error:
            raise ValueError(f"{path}, line {row.line}: target_id: {error}") from error
        if not row["utterance"].strip():
            raise ValueError(f"{path}, line {row.line}: the utterance is empty")
        viewed = _VIEW_WORDS & set(re.findall("[a-z]+", row["utterance"].lower()))
        subsets = ["view_dependent" if viewed else "view_independent"]
        if peers := re.search(r"-(\d+)(-\d+)+$", row.get("stimulus_id") or ""):
            subsets.append("easy" if int(peers[1]) <= 2 else "hard")
        subsets += [
            f"{level}/{name}"
            for level, column in (
                ("group", "coarse_reference_type"),
                ("relation", "reference_type"),
            )
            if (name := row.get(column))
        ]
        references.append(Reference(row["utterance"], row["scan_id"], target, tuple(subsets)))
    return references
