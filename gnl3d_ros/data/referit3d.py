"""Sentences in the CSV columns of ReferIt3D (Achlioptas and others, ECCV 2020)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gnl3d_ros.io.tables import Row, read_table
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
    """Easy or hard, view-dependent or not, and so on, as far as the file tells."""
    kind: str = ""
    """The target's class."""
    relation: str = ""
    anchors: tuple[str, ...] = ()
    """The anchors' classes."""

    @property
    def span(self) -> tuple[int, int] | None:
        """Where the text first has the target's class, or else that name's last word."""
        words = [re.escape(word.removesuffix("s")) + "(?:e?s)?" for word in self.kind.split()]
        for name in (r"\W?".join(words), *words[-1:]) if words else ():
            if found := re.search(rf"\b{name}\b", self.text, re.IGNORECASE):
                return found.span()
        return None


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
        anchors = tuple(name for _, name in re.findall(r"(['\"])(.+?)\1", row.get("anchors_types")))
        references.append(
            Reference(
                row["utterance"],
                row["scan_id"],
                target,
                tuple(_subsets(row, len(anchors))),
                row.get("instance_type"),
                row.get("reference_type"),
                anchors,
            )
        )
    return references


def _subsets(row: Row, anchors: int) -> Iterator[str]:
    viewed = _VIEW_WORDS & set(re.findall("[a-z]+", row["utterance"].lower()))
    yield "view_dependent" if viewed else "view_independent"
    least = min(len(row["utterance"].split()) - 1, 20) // 5 * 5 + 1
    yield f"words/{least:02}" + (f"-{least + 4:02}" if least < 20 else "+")
    if peers := re.search(r"-(\d+)(-\d+)+$", row.get("stimulus_id")):
        yield "easy" if int(peers[1]) <= 2 else "hard"
        yield f"distractors/{int(peers[1]) - 1}"
    if anchors:
        yield f"anchors/{anchors}"
    for level, column in (("group", "coarse_reference_type"), ("relation", "reference_type")):
        if name := row.get(column):
            yield f"{level}/{name}"
