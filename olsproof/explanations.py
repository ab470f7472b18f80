"""What a proof rests on, as frozen objects."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from olsproof.language.derivation import Derivation
from olsproof.language.relations import Relation
from olsproof.verdicts import Counterexample, Result


class Status(StrEnum):
    """What becomes of a proved result when one assumption is dropped and the others stay."""

    NEEDED = "needed"  # it is refuted
    TO_EXIST = "needed to exist"  # it is proved, but only where something in it exists
    NOT_NEEDED = "not needed"  # it is proved as before
    NOT_SETTLED = "not settled"


@dataclass(frozen=True)
class Premise:
    """An assumption, or one of the things that it says: a normal law also gives two moments."""

    name: str  # such as "equal variances"; empty where the formula speaks for itself
    latex: str

    @property
    def message(self) -> str:
        return f"{self.name}, ${self.latex}$" if self.name else f"${self.latex}$"


@dataclass(frozen=True)
class Need:
    premise: Premise
    status: Status
    instead: tuple[Relation, ...] = ()  # the weaker assumptions that were kept in its place
    counterexample: Counterexample | None = None
    conditions: tuple[str, ...] = ()  # messages: what must exist without it


@dataclass(frozen=True)
class Source:
    """A rule or a theorem."""

    title: str
    statement: str  # a message


@dataclass(frozen=True)
class Grounds:
    """Why one result holds. If it was not proved, there is only its `result`."""

    result: Result
    rules: tuple[Source, ...] = ()
    theorems: tuple[Source, ...] = ()
    needs: tuple[Need, ...] = ()  # one for each premise in force


@dataclass(frozen=True)
class Explanation:
    derivation: Derivation
    grounds: tuple[Grounds, ...]

    @property
    def premises(self) -> tuple[Premise, ...]:
        return tuple(dict.fromkeys(need.premise for item in self.grounds for need in item.needs))
