"""Finds where a sentence names a room of the map as a place: "the table in the staff lounge"."""

import re
from collections.abc import Iterable, Mapping

_WORD = re.compile(r"[^\W\d_]+|\d+")
_PREPOSITIONS = {"in", "inside", "within", "from", "at"}
_GOING = {"to", "into"}  # "go to the kitchen and find a cup"
_DISTANCES = {"across", "away", "far", "farther", "farthest", "further", "furthest", "opposite"}
_DETERMINERS = {"the", "my", "our", "your", "room"}
_DENIALS = {"not", "t", "except", "than"}
# After any other word the name is only a modifier, as in "in the office chair".
_CLAUSE_STARTS = frozenset(
    [
        "above",
        "across",
        "against",
        "along",
        "and",
        "are",
        "at",
        "behind",
        "below",
        "beneath",
        "beside",
        "between",
        "but",
        "by",
        "choose",
        "close",
        "closer",
        "closest",
        "facing",
        "far",
        "farthest",
        "fetch",
        "find",
        "for",
        "furthest",
        "get",
        "has",
        "in",
        "is",
        "it",
        "left",
        "look",
        "near",
        "nearest",
        "next",
        "now",
        "on",
        "opposite",
        "or",
        "over",
        "pick",
        "please",
        "right",
        "s",
        "select",
        "that",
        "the",
        "then",
        "there",
        "to",
        "under",
        "underneath",
        "where",
        "which",
        "with",
        "without",
    ]
)


class Places:
    """The names and aliases of a map's rooms."""

    def __init__(self, aliases: Mapping[str, Iterable[str]]) -> None:
        self._all = frozenset(aliases)
        self._rooms: dict[tuple[str, ...], set[str]] = {}
        for room, others in aliases.items():
            for name in (room, *others):
                words = tuple(word.casefold() for word in _WORD.findall(name))
                # "the bedroom" is any of bedroom_1 and bedroom_2.
                for key in {words, words[:-1] if words and words[-1].isdigit() else words} - {
                    (),
                    ("room",),
                }:
                    self._rooms.setdefault(key, set()).add(room)
        self._longest = max(map(len, self._rooms), default=0)

    def split(self, text: str) -> tuple[str, frozenset[str] | None]:
        """`text` without the places that it names, and the rooms to search if it names any."""
        found = list(_WORD.finditer(text))
        words = [word[0].casefold() for word in found]
        named, denied, kept, start, at = set[str](), set[str](), [], 0, 0
        while at < len(words):
            end, rooms = self._phrase(text, found, words, at)
            if not rooms:
                at += 1
                continue
            denial = at > 0 and words[at - 1] in _DENIALS
            (denied if denial else named).update(rooms)
            first = at - denial - (words[at] in _GOING)
            while first and words[first - 1] in (
                "is",
                "isn",
                "are",
                "that",
                "which",
                "it",
                "s",
                "but",
            ):
                first -= 1
            kept.append(text[start : found[first].start()])
            start, at = found[end - 1].end(), end
        rest = re.sub(
            r"^\W*(and\b|then\b)?\s*", "", " ".join(" ".join([*kept, text[start:]]).split())
        )
        if not kept or not _WORD.search(rest):
            return text, None
        return rest, frozenset(named or self._all) - denied

    def _phrase(
        self, text: str, found: list[re.Match[str]], words: list[str], at: int
    ) -> tuple[int, set[str]]:
        """The end and the rooms of a phrase at word `at`, such as "in the kitchen or hall"."""
        going = words[at] in _GOING and at > 0 and words[at - 1] in ("go", "drive", "head", "move")
        end, rooms = at, set[str]()
        if words[at] == "from" and at > 0 and words[at - 1] in _DISTANCES:
            return end, rooms
        while end < len(words) and (
            words[end] in ("or", "and") if rooms else going or words[end] in _PREPOSITIONS
        ):
            first = end + 1 + (bool(rooms) and words[end + 1 : end + 2] == ["in"])
            after, more = self._name(words, first)
            if not more:
                break
            joined = (
                after < len(words) and text[found[after - 1].end() : found[after].start()].isspace()
            )
            if joined and words[after] not in _CLAUSE_STARTS and not words[after].endswith("ing"):
                break
            end, rooms = after, rooms | more
        return end, rooms

    def _name(self, words: list[str], first: int) -> tuple[int, set[str]]:
        """The longest room name that starts at word `first`, after any determiners."""
        for start in range(first, len(words)):
            for end in range(min(start + self._longest, len(words)), start, -1):
                if rooms := self._rooms.get(tuple(words[start:end])):
                    return end, rooms
            if words[start] not in _DETERMINERS:
                break
        return first, set()
