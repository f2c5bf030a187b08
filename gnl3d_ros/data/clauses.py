"""Words one clause, with its anchors and any viewpoint."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from gnl3d_ros.data.meaning import VIEWED, Clause, Mention
from gnl3d_ros.data.nouns import is_vague
from gnl3d_ros.data.phrasebook import NUMBERS, Phrasebook

_ORDINALS = ["", "first", "(second|second|2nd)", "(third|third|3rd)"]
_SIDES = ("left", "right", "front", "back")
FORMS = {"adj": 12.0, "is": 5.0, "has": 1.3, "does": 0.5, "said": 1.5}
"""How often a clause takes each form of `relations.yaml`."""
_USUAL_ADJECTIVES = ("colour", "large", "small")
_DEFINITE = "(the |the |the |the |the |the |the |the |the |a |)"


@dataclass(frozen=True)
class Part:
    """A worded clause."""

    form: str
    text: str


class ClauseWriter(Phrasebook):
    """Words the clauses of one sentence, and gathers what must go around it."""

    def __init__(self, target: Mention, random: Random, nouns: Mapping[str, str]) -> None:
        super().__init__(target, random, nouns)
        self.before: list[str] = []  # set the scene, such as "facing the door,"
        self.after: list[str] = []
        self.vague = is_vague(target.noun)

    def part(self, clause: Clause, forms: Sequence[str], nested: bool = False) -> Part:
        """One clause in one of `forms`. Any viewpoint goes before or after the sentence."""
        entry = self.relations[clause.relation]
        forms = ("is", "has") if clause.negated else forms
        forms = [form for form in forms if form in entry]
        weights = FORMS if clause.relation in _USUAL_ADJECTIVES else FORMS | {"adj": 4.0}
        form = self.random.choices(forms, [weights[form] for form in forms])[0]
        templates = entry[form]
        if clause.number > 1 and "nth" in entry:
            form, templates = "is", entry["nth"]
        counted = clause.relation in ("between two", "surrounded")
        anchors = [self.anchor(other, clause, bare=counted) for other in clause.anchors]
        if clause.relation == "supporting" and clause.number > 1:
            anchors = [
                f"{NUMBERS[clause.number]} {self.anchor(clause.anchors[0], clause, bare=True)}"
            ]
        if not nested and not counted and not clause.negated:
            anchors = self.set_scene(clause, anchors, form)
        text = self.fill(
            self.random.choice([t for t in templates if not (nested and "{noun" in t)]),
            **dict(zip("ab", anchors, strict=False)),
            n=NUMBERS[clause.number],
            nth=_ORDINALS[min(clause.number, 3)],
            paint=self.phrases["paints"].get(clause.paint, ""),
        )
        return self.denied(Part(form, text)) if clause.negated else Part(form, text)

    def denied(self, part: Part) -> Part:
        if part.form == "is":
            return Part("is", self.fill("(not|not|not|not the one) ") + part.text)
        if self.odds(0.4):
            return Part("does", self.fill("(does not|doesn't) have ") + part.text)
        bare = re.sub("^(the|a|an) ", "", part.text)
        return Part("has", "no " + bare) if self.odds(0.5) else Part("is", "without " + part.text)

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
            if self.odds(0.8):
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
            else mention.several and self.odds(0.35)
        )
        parts = [self.part(own, ("adj", "is", "has"), nested=True) for own in mention.clauses]
        words = [part.text for part in parts if part.form == "adj"]
        if self.odds(0.05):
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
        return self.fill("(the |a |a )" if indefinite else _DEFINITE) + text
