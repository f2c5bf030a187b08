"""Puts a mention into English, in many of the ways that people do."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Any

from gnl3d_ros.data.catalog import read_yaml
from gnl3d_ros.data.meaning import VIEWED, Clause, Mention
from gnl3d_ros.data.nouns import is_vague, plural
from gnl3d_ros.data.relations import FILTERS

_CHOICE = re.compile(r"\(([^()]*)\)")
_MARKED = re.compile("\x01(.)([^\x02]*)\x02")  # a noun, after the number of its mention
_NUMBERS = [
    "",
    "(one|1|a single)",
    "(two|two|2)",
    "(three|three|3)",
    "(four|4)",
    "(five|5)",
    "(six|6)",
]
_ORDINALS = ["", "first", "(second|second|2nd)", "(third|third|3rd)"]
_RANKED = re.compile(
    r"(?:the )?((?:\w+ )?(?:closest|nearest|farthest|furthest)|first|second|third|2nd|3rd)"
    r" (?:one )?((?:to|from|on) .*)"
)
_SIDES = ("left", "right", "front", "back")
_FORMS = {"adj": 12.0, "is": 5.0, "has": 1.3, "does": 0.5, "said": 1.5}


@dataclass(frozen=True)
class Sentence:
    """Text, and where its nouns are."""

    text: str
    spans: tuple[tuple[int, int, int], ...]
    """Start, end and number of each noun, counting mentions as `Mention.walk` does."""
    rambling: bool
    """It says things that no map can confirm."""


@dataclass(frozen=True)
class _Part:
    form: str
    text: str


@cache
def _tables() -> tuple[dict[str, Any], dict[str, Any]]:
    return read_yaml("relations.yaml"), read_yaml("phrases.yaml")


def word(target: Mention, random: Random, chatty: bool, nouns: Mapping[str, str]) -> Sentence:
    """`target` as one phrase, or as several sentences if `chatty`. `nouns` swaps some nouns."""
    writer = _Writer(target, random, chatty, nouns)
    text = writer.chatty() if chatty else writer.terse()
    text = re.sub(r" +", " ", re.sub(r" +([,.;])", r"\1", text)).strip(" ,")
    if random.random() < 0.12:
        text = _mistype(text, random)
    if random.random() < 0.15:
        text = re.sub("[,.;]", "", text)
    text += random.choice(["", "", "", ".", ".", ".", "?"])
    spans, removed = [], 0
    for found in _MARKED.finditer(text):
        start = found.start() - removed
        spans.append((start, start + len(found[2]), ord(found[1]) - ord("A")))
        removed += 3
    return Sentence(_MARKED.sub(r"\2", text), tuple(spans), writer.rambling)


def _mistype(text: str, random: Random) -> str:
    words = list(re.finditer("[a-z]{5,}", text))
    if not words:
        return text
    chosen = random.choice(words)
    at = random.randrange(chosen.start() + 1, chosen.end() - 1)
    first, second = text[at], text[at + 1]
    slip = random.choice(
        [second, second + first, first * 2 + second, random.choice("aeiou") + second]
    )
    return text[:at] + slip + text[at + 2 :]


class _Writer:
    """The state of one sentence as it is put together."""

    def __init__(
        self, target: Mention, random: Random, chatty: bool, nouns: Mapping[str, str]
    ) -> None:
        self.target, self.random, self.nouns = target, random, nouns
        self.relations, self.phrases = _tables()
        self.numbers = {mention: number for number, mention in enumerate(target.walk())}
        self.rambling = False
        self.before: list[str] = []  # set the scene, such as "facing the door,"
        self.after: list[str] = []
        self.vague = is_vague(target.noun)
        counts = [c.number for c in target.clauses if c.relation == "closest few"]
        self.count = _NUMBERS[counts[0]] if counts else ""
        self.many = bool(counts) or (
            not chatty and random.random() < (0.06 if target.clauses else 0.3)
        )
        self.slots = {
            "noun": self.noun(target),
            "nouns": self.noun(target, many=True),
            "is": "are"
            if self.many or (target.noun.endswith("s") and random.random() < 0.5)
            else "is",
        }

    def terse(self) -> str:
        """One noun phrase, in a command or a statement or alone."""
        if (
            len(self.target.clauses) == 1
            and self.random.random() < 0.04
            and (text := self.turned())
        ):
            return text
        parts = [self.part(clause, ("adj", "is", "has", "does")) for clause in self.target.clauses]
        if len(parts) > 1 and not (self.vague or self.many) and self.random.random() < 0.3:
            self.narrow_first(parts)
        head, rest = self.head(parts), [part for part in parts if part.form != "adj"]
        draw, plain = self.random.random(), self.vague or self.many
        if rest and not plain and draw < 0.17:
            text = f"{self.say('subject', it=head)} {' and '.join(map(self.predicate, rest))}"
        elif len(rest) == 1 and rest[0].form == "is" and not plain and draw < 0.21:
            text = self.fill(
                f"{rest[0].text}(,|) (is|there is|you will find|find|pick|sits) (a|the) {head}"
            )
        else:
            command = (
                self.say("command") if self.random.random() < (0.6 if self.before else 0.42) else ""
            )
            text = f"{command} {self.article()} {self.shifted(head, rest)}"
            if self.chance(0.06):
                text += " " + self.say("idle phrase")
        if self.chance(0.04):
            self.after.append(". " + self.say("idle sentence"))
        return " ".join([*self.before, text, *self.after])

    def turned(self) -> str:
        """The anchor first, as in "there is a lamp on this table", where that can be said."""
        (clause,) = self.target.clauses
        if (
            self.vague
            or clause.negated
            or clause.number > 1
            or "said" not in self.relations[clause.relation]
        ):
            return ""
        this = self.fill("(this|this|the correct) {noun}")
        text, count = re.subn(r"\bit\b", this, self.part(clause, ("said",)).text, count=1)
        return text if count else ""

    def chatty(self) -> str:
        """A sentence that names the object, then more that say where it is."""
        parts = [self.part(clause, tuple(_FORMS)) for clause in self.target.clauses]
        head, rest = self.head(parts, pronoun=False), [part for part in parts if part.form != "adj"]
        first = (
            [rest.pop(0)]
            if len(rest) > 1 and rest[0].form != "said" and self.random.random() < 0.6
            else []
        )
        if self.vague:
            sentences = [f"{self.say('command')} {self.attach(head, first)}"]
        elif first and not self.count and self.random.random() < 0.5:
            sentences = [f"{self.say('subject', it=head)} {self.predicate(first[0])}"]
        else:
            sentences = [self.say("opening", it=f"{self.count} {self.attach(head, first)}")]
        for part in rest:
            if part.form == "said":
                sentences.append(part.text)
            elif (
                len(sentences) > 1
                and sentences[-1].startswith("it ")
                and self.random.random() < 0.5
            ):
                sentences[-1] += self.fill("(,| and|, and) ") + self.predicate(part)
            else:
                sentences.append(f"{self.say('pronoun')} {self.predicate(part)}")
        if self.chance(0.2):
            sentences.insert(self.random.randint(1, len(sentences)), self.say("idle sentence"))
        at = -1 if self.random.random() < 0.6 else 0
        sentences[at] = " ".join([*self.before, sentences[at]])
        return " ".join([self.fill("(.|.|.|.|,) ").join(sentences), *self.after])

    def narrow_first(self, parts: list[_Part]) -> None:
        """Move a filter out of `parts` to the front, as in "of the chairs at the table,"."""
        for clause, part in zip(self.target.clauses, parts, strict=True):
            if clause.relation in FILTERS and part.form == "is" and not self.before:
                parts.remove(part)
                number = _NUMBERS[self.random.choice([2, 2, 3, 4])]
                self.before.append(self.say("subgroup", n=number, it=part.text))
                return

    def head(self, parts: Sequence[_Part], pronoun: bool = True) -> str:
        """The target's noun with its adjectives, or "one" once the class has been named."""
        adjectives = [part.text for part in parts if part.form == "adj"]
        if self.vague:
            return " ".join([self.slots["noun"], *(f"that is {text}" for text in adjectives)])
        if self.chance(0.1):
            adjectives.insert(self.random.randint(0, len(adjectives)), self.say("idle adjective"))
        named = any("\x01A" in text for text in self.before)
        if (
            parts
            and not (named or self.many)
            and self.target.several
            and self.random.random() < 0.07
        ):
            self.before.insert(
                0, self.say("group", n=_NUMBERS[self.random.choice([2, 2, 2, 3, 3, 4])])
            )
            named = True
        noun = (
            "one"
            if named and parts and pronoun and self.random.random() < 0.65
            else self.noun(self.target, self.many)
        )
        return " ".join([*adjectives, noun])

    def article(self) -> str:
        if self.vague:
            return ""
        if self.count:
            return self.fill(f"(the |){self.count}")
        return self.fill(
            "(all the|all|the|all of the|any|)"
            if self.many
            else "(the|the|the|the|the|the|the|a|a|||(this|any|every|my))"
        )

    def shifted(self, head: str, parts: list[_Part]) -> str:
        """As `attach`, but now and then "the closest chair to the door"."""
        split = _RANKED.match(parts[0].text) if parts else None
        if (
            split
            and parts[0].form == "is"
            and not self.vague
            and self.random.random() < (0.1 if "est" in split[1] else 0.7)
        ):
            return self.attach(f"{split[1]} {head} {split[2]}", parts[1:], continued=True)
        return self.attach(head, parts)

    def attach(self, head: str, parts: Sequence[_Part], continued: bool = False) -> str:
        """A noun phrase with its clauses after it."""
        for part in parts:
            if part.form == "is":
                link = (
                    self.fill("(and|and|,|, and|and {is}|that {is}|but|)")
                    if continued
                    else self.say("joiner")
                )
                link = link or (
                    "that is" if part.text.startswith("the ") or " " not in part.text else ""
                )
            elif part.form == "has":
                link = self.fill("(and |, |)" * continued + "(with|with|with|that has|which has)")
            else:
                link = self.fill("and " * continued + "(that|which)")
            head, continued = f"{head} {link} {part.text}", True
        return head

    def predicate(self, part: _Part) -> str:
        verb = {"is": self.say("verb"), "has": self.fill("(has|has|is the one with)")}
        return f"{verb.get(part.form, '')} {part.text}"

    def part(self, clause: Clause, forms: Sequence[str], nested: bool = False) -> _Part:
        """One clause in one of `forms`. Any viewpoint goes before or after the sentence."""
        entry = self.relations[clause.relation]
        forms = ("is", "has") if clause.negated else forms
        forms = [form for form in forms if form in entry]
        form = self.random.choices(
            forms,
            [
                _FORMS[f]
                / (1 + 2 * (f == "adj" and clause.relation not in ("colour", "large", "small")))
                for f in forms
            ],
        )[0]
        templates = entry[form]
        if clause.number > 1 and "nth" in entry:
            form, templates = "is", entry["nth"]
        counted = clause.relation in ("between two", "surrounded")
        anchors = [self.anchor(other, clause, bare=counted) for other in clause.anchors]
        if clause.relation == "supporting" and clause.number > 1:
            anchors = [
                f"{_NUMBERS[clause.number]} {self.anchor(clause.anchors[0], clause, bare=True)}"
            ]
        if not nested and not counted and not clause.negated:
            anchors = self.set_scene(clause, anchors, form)
        text = self.fill(
            self.random.choice([t for t in templates if not (nested and "{noun" in t)]),
            **dict(zip("ab", anchors, strict=False)),
            n=_NUMBERS[clause.number],
            nth=_ORDINALS[min(clause.number, 3)],
            paint=self.phrases["paints"].get(clause.paint, ""),
        )
        return self.denied(_Part(form, text)) if clause.negated else _Part(form, text)

    def denied(self, part: _Part) -> _Part:
        if part.form == "is":
            return _Part("is", self.fill("(not|not|not|not the one) ") + part.text)
        if self.random.random() < 0.4:
            return _Part("does", self.fill("(does not|doesn't) have ") + part.text)
        bare = re.sub("^(the|a|an) ", "", part.text)
        return (
            _Part("has", "no " + bare)
            if self.random.random() < 0.5
            else _Part("is", "without " + part.text)
        )

    def set_scene(self, clause: Clause, anchors: list[str], form: str) -> list[str]:
        """Say where the speaker stands, or name the anchor first. Gives the anchors' new words."""
        draw, relation = self.random.random(), clause.relation
        if relation in VIEWED:
            if relation.startswith("own"):
                door = clause.anchors[0].noun == "door" and "door" not in self.nouns and draw < 0.6
                view = self.say("entering" if door else "standing", a=anchors[0])
            elif anchors or (draw < 0.55 and not self.vague):
                group = self.fill("the (two |three |row of |||||)") + self.slots["nouns"]
                view = self.say("facing", a=anchors[0] if anchors else group)
            else:
                return anchors
            if self.random.random() < 0.8:
                self.before.append(view + self.fill("(,|,|,||.)"))
            else:
                self.after.append(self.fill("(,|) ") + view)
            return anchors
        if len(anchors) != 1 or self.before or form != "is":
            return anchors
        if relation in _SIDES and draw < 0.4:
            self.before.append(
                self.say("front on" if draw < 0.27 else "facing", a=anchors[0]) + ","
            )
        elif draw > 0.95:
            self.before.append(self.say("landmark", a=anchors[0]))
        else:
            return anchors
        return [self.fill("(it|it|(the|the|this|that) {noun})", noun=self.noun(clause.anchors[0]))]

    def anchor(self, mention: Mention, clause: Clause, bare: bool) -> str:
        """An anchor's noun phrase, without an article if `bare`."""
        many = (
            clause.number > 1 or clause.relation == "between two"
            if bare
            else mention.several and self.random.random() < 0.35
        )
        parts = [self.part(own, ("adj", "is", "has"), nested=True) for own in mention.clauses]
        words = [part.text for part in parts if part.form == "adj"]
        if self.random.random() < 0.05:
            words.append(self.say("idle adjective"))
        text = " ".join([*words, self.noun(mention, many)])
        for part in parts:
            if part.form != "adj":
                text += self.fill(" with " if part.form == "has" else " (||that is )") + part.text
        if bare or is_vague(mention.noun):
            return text
        if mention.noun == self.target.noun and not mention.clauses:
            return (
                self.fill("(the other|other) " if many else "(another|another|the other|a) ") + text
            )
        indefinite = not many and (mention.several or clause.relation == "supporting")
        return (
            self.fill(
                "(the |a |a )"
                if indefinite
                else "(the |the |the |the |the |the |the |the |the |a |)"
            )
            + text
        )

    def noun(self, mention: Mention, many: bool = False) -> str:
        noun = self.nouns.get(mention.noun, mention.noun)
        noun = plural(noun) if many and not is_vague(noun) else noun
        return f"\x01{chr(ord('A') + self.numbers[mention])}{noun}\x02"

    def chance(self, probability: float) -> bool:
        """Whether to add idle words."""
        added = self.random.random() < probability
        self.rambling |= added
        return added

    def say(self, table: str, **slots: str) -> str:
        return self.fill(self.random.choice(self.phrases[table]), **slots)

    def fill(self, template: str, **slots: str) -> str:
        text = template.format_map(self.slots | slots) if "{" in template else template
        while "(" in text:
            text = _CHOICE.sub(lambda found: self.random.choice(found[1].split("|")), text)
        return text
