"""Puts a mention into English, in many of the ways that people do."""

import re
from collections.abc import Mapping, Sequence
from random import Random

from gnl3d_ros.data.clauses import FORMS, ClauseWriter, Part
from gnl3d_ros.data.meaning import Mention
from gnl3d_ros.data.phrasebook import NUMBERS, Sentence
from gnl3d_ros.data.relations import FILTERS

_RANKED = re.compile(
    r"(?:the )?((?:\w+ )?(?:closest|nearest|farthest|furthest)|first|second|third|2nd|3rd)"
    r" (?:one )?((?:to|from|on) .*)"
)


def word(target: Mention, random: Random, chatty: bool, nouns: Mapping[str, str]) -> Sentence:
    """`target` as one phrase, or as several sentences if `chatty`. `nouns` swaps some nouns."""
    writer = _Writer(target, random, chatty, nouns)
    return writer.finish(writer.chatty() if chatty else writer.terse())


class _Writer(ClauseWriter):
    """Joins the clauses of one sentence."""

    def __init__(
        self, target: Mention, random: Random, chatty: bool, nouns: Mapping[str, str]
    ) -> None:
        super().__init__(target, random, nouns)
        counts = [c.number for c in target.clauses if c.relation == "closest few"]
        self.count = NUMBERS[counts[0]] if counts else ""
        self.many = bool(counts) or (not chatty and self.odds(0.06 if target.clauses else 0.3))
        several = self.many or (target.noun.endswith("s") and self.odds(0.5))
        self.slots["is"] = "are" if several else "is"

    def terse(self) -> str:
        """One noun phrase, in a command or a statement or alone."""
        if len(self.target.clauses) == 1 and self.odds(0.04) and (text := self.turned()):
            return text
        parts = [self.part(clause, ("adj", "is", "has", "does")) for clause in self.target.clauses]
        if len(parts) > 1 and not (self.vague or self.many) and self.odds(0.3):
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
            command = self.say("command") if self.odds(0.6 if self.before else 0.42) else ""
            text = f"{command} {self.article()} {self.shifted(head, rest)}"
            if self.ramble(0.06):
                text += " " + self.say("idle phrase")
        if self.ramble(0.04):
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
        parts = [self.part(clause, tuple(FORMS)) for clause in self.target.clauses]
        head, rest = self.head(parts, pronoun=False), [part for part in parts if part.form != "adj"]
        first = [rest.pop(0)] if len(rest) > 1 and rest[0].form != "said" and self.odds(0.6) else []
        if self.vague:
            sentences = [f"{self.say('command')} {self.attach(head, first)}"]
        elif first and not self.count and self.odds(0.5):
            sentences = [f"{self.say('subject', it=head)} {self.predicate(first[0])}"]
        else:
            sentences = [self.say("opening", it=f"{self.count} {self.attach(head, first)}")]
        for part in rest:
            if part.form == "said":
                sentences.append(part.text)
            elif len(sentences) > 1 and sentences[-1].startswith("it ") and self.odds(0.5):
                sentences[-1] += self.fill("(,| and|, and) ") + self.predicate(part)
            else:
                sentences.append(f"{self.say('pronoun')} {self.predicate(part)}")
        if self.ramble(0.2):
            sentences.insert(self.random.randint(1, len(sentences)), self.say("idle sentence"))
        at = -1 if self.odds(0.6) else 0
        sentences[at] = " ".join([*self.before, sentences[at]])
        return " ".join([self.fill("(.|.|.|.|,) ").join(sentences), *self.after])

    def narrow_first(self, parts: list[Part]) -> None:
        """Move a filter out of `parts` to the front, as in "of the chairs at the table,"."""
        for clause, part in zip(self.target.clauses, parts, strict=True):
            if clause.relation in FILTERS and part.form == "is" and not self.before:
                parts.remove(part)
                number = NUMBERS[self.random.choice([2, 2, 3, 4])]
                self.before.append(self.say("subgroup", n=number, it=part.text))
                return

    def head(self, parts: Sequence[Part], pronoun: bool = True) -> str:
        """The target's noun with its adjectives, or "one" once the class has been named."""
        adjectives = [part.text for part in parts if part.form == "adj"]
        if self.vague:
            return " ".join([self.slots["noun"], *(f"that is {text}" for text in adjectives)])
        if self.ramble(0.1):
            adjectives.insert(self.random.randint(0, len(adjectives)), self.say("idle adjective"))
        named = any(map(self.names_target, self.before))
        if parts and not (named or self.many) and self.target.several and self.odds(0.07):
            self.before.insert(
                0, self.say("group", n=NUMBERS[self.random.choice([2, 2, 2, 3, 3, 4])])
            )
            named = True
        noun = (
            "one"
            if named and parts and pronoun and self.odds(0.65)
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

    def shifted(self, head: str, parts: list[Part]) -> str:
        """As `attach`, but now and then "the closest chair to the door"."""
        split = _RANKED.match(parts[0].text) if parts else None
        if (
            split
            and parts[0].form == "is"
            and not self.vague
            and self.odds(0.1 if "est" in split[1] else 0.7)
        ):
            return self.attach(f"{split[1]} {head} {split[2]}", parts[1:], continued=True)
        return self.attach(head, parts)

    def attach(self, head: str, parts: Sequence[Part], continued: bool = False) -> str:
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

    def predicate(self, part: Part) -> str:
        verb = {"is": self.say("verb"), "has": self.fill("(has|has|is the one with)")}
        return f"{verb.get(part.form, '')} {part.text}"
