"""Draft statements for a document, and try them out with the reader that will check it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from olsproof.language.derivation import Derivation
from olsproof.read.derivations import derive
from olsproof.read.directives import STATEMENTS, imported
from olsproof.read.documents import statements_in
from olsproof.read.formulas.syntax import spell, split
from olsproof.read.init.model import fit
from olsproof.read.init.shapes import Shapes
from olsproof.read.init.survey import Mention, Survey, declared_sizes, is_constant, letters
from olsproof.read.source import Directive, DisplayMath, Item, Source
from olsproof.read.tokens import formula

_ROUNDS = 8  # each can uncover symbols that others hid
_DRAFT = "<draft>"
# Such names stand for formulas. Declared as free numbers, they would make true steps false.
_COMPUTED = re.compile(r"\\hat|\\tilde|\\mathrm\{\w\w|^[sSr]_\{?[a-zA-Z]")


class Line(NamedTuple):
    statement: str
    reason: str


def _own(items: Sequence[Item]) -> list[Item]:
    """Without the displays that are statements already, or are marked as no claim."""
    own: list[Item] = []
    is_marked = False
    for item in items:
        if isinstance(item, Directive):
            is_marked |= item.keyword in (*STATEMENTS, "skip") and not item.formula.text
        elif is_marked and isinstance(item, DisplayMath):
            is_marked = False
        else:
            own.append(item)
    return own


class Draft:
    def __init__(self, source: Source) -> None:
        self._source, self._survey = source, Survey(_own(source.items))
        self._stated = imported(source.items)
        self._model: list[Line] = []
        self._declarations: dict[str, Line] = {}
        self._definitions: dict[str, Mention] = {}
        self._remarks: dict[str, str] = {}
        self._unindexed = {
            spell(tree): name
            for tree in self._survey.trees
            if self._survey.indices(tree) and (name := self._survey.symbol(tree))
        }
        self._choose_model()
        self._known = self._known_shapes()
        self._copy_declarations()
        self._shapes = Shapes(self._survey, self._written_shapes() | self._known)
        # The reader would take an undefined RSS for three symbols.
        for mention in self._survey.mentions:
            name = self._survey.name(mention.left)
            if name and mention.left.kind == "term" and self._survey.definition(name) is mention:
                self._provide(name, hoist=False)
        # A name that is still missing is used before the display that defines it.
        for hoist in (False, True):
            for _ in range(_ROUNDS):
                if not self._complete(hoist):
                    break

    def lines(self) -> list[str]:
        """Those that the reader refuses are commented out."""
        lines = [*self._lines(), *self._assumptions()]
        refused: set[int] = set()
        for _ in range(_ROUNDS):
            tried = [Line("", "") if k in refused else line for k, line in enumerate(lines, 1)]
            errors = self._derived(tried, self._stated).errors
            found = {error.position.line for error in errors if error.position.path == _DRAFT}
            if found <= refused:
                break
            refused |= found
        return [
            f"# {statement}  # {reason}; not understood, so left out"
            if number in refused
            else f"{statement}  # {reason}"
            for number, (statement, reason) in enumerate(lines, 1)
        ] + [*self._remarks.values(), *self._premises(lines)]

    def _premises(self, lines: list[Line]) -> list[str]:
        """Inline equations about a guessed symbol. They seldom hold for the whole document."""
        survey, stated = self._survey, {line.statement for line in lines}
        return [
            f"# assume {mention.latex}  # {self._at(mention)}; if it is a premise, state it there"
            for mention in survey.mentions
            if not mention.displayed
            and mention.sign in ("=", r"\sim")
            and f"assume {mention.latex}" not in stated
            and (survey.subject(mention) or is_constant(spell(mention.right)))
            and self._declarations.keys()
            & {*survey.symbols(mention.left), *survey.symbols(mention.right)}
        ]

    def _lines(self) -> list[Line]:
        defined = [
            Line(f"define {mention.latex}", f"guess: a definition, {self._at(mention)}")
            for mention in self._definitions.values()
        ]
        return [*self._model, *self._declarations.values(), *defined]

    def _derived(self, lines: list[Line], items: Sequence[Item]) -> Derivation:
        """With the lines put in before the first claim."""
        text = "\n".join(line.statement for line in lines)
        claims = (item for item in _own(items) if isinstance(item, DisplayMath))
        first = next(claims, None)
        at = next((k for k, item in enumerate(items) if item is first), len(items))
        drafted = (*items[:at], *statements_in(text, _DRAFT), *items[at:])
        return derive(replace(self._source, items=drafted))

    def _at(self, mention: Mention) -> str:
        place = mention.position
        cell = "" if place.cell is None else f"cell {place.cell}, "
        file = "" if place.path == self._source.path else f" of {place.path}"
        return f"{cell}line {place.line}{file}"

    def _shapes_of(self, names: list[str]) -> dict[str, tuple[str, str]]:
        """Of those among the names that have a meaning already."""
        probes = [DisplayMath(formula(f"0 = {name}", _DRAFT)) for name in names]
        displays = self._derived(self._model, [*self._stated, *probes]).displays
        return {
            name: (str(step.rhs.shape.rows), str(step.rhs.shape.columns))
            for name, display in zip(reversed(names), reversed(displays), strict=False)
            for step in display.steps
            if step.rhs is not None
        }

    def _known_shapes(self) -> dict[str, tuple[str, str]]:
        survey = self._survey
        names = dict.fromkeys(survey.symbol(tree) or survey.name(tree) for tree in survey.trees)
        return self._shapes_of([name for name in names if name and not is_constant(name)])

    def _choose_model(self) -> None:
        if (found := fit(self._survey)) and not self._shapes_of([found.response]):
            reason = f"guess: fits {self._at(found.equation)}"
            model = [Line(statement, reason) for statement in found.statements]
            self._model = [] if self._derived(model, ()).errors else model

    def _written_shapes(self) -> dict[str, tuple[str, str]]:
        shapes = {}
        for mention in reversed([*self._survey.mentions, *self._survey.described]):
            if (sizes := declared_sizes(mention)) is not None:
                rows, columns, *_ = *sizes, "1", "1"
                for tree in split(mention.left, ","):
                    if (name := self._survey.symbol(tree)) and not self._survey.indices(tree):
                        shapes[name] = (rows, columns)
        return shapes

    def _copy_declarations(self) -> None:
        for mention in self._survey.mentions:
            if declared_sizes(mention) is None:
                continue
            for tree in split(mention.left, ","):
                name = self._survey.symbol(tree)
                if name is None or name in self._declarations or self._survey.indices(tree):
                    continue
                declared = f"{name} {mention.latex[mention.latex.index(mention.sign) :]}"
                if name in self._known or self._survey.definition(name):
                    remark = f"# let {declared}  # declared, {self._at(mention)}; in force already"
                    self._remarks.setdefault(name, remark)
                else:
                    self._declare(name, declared, f"declared, {self._at(mention)}")

    def _declare(self, name: str, declared: str, reason: str) -> None:
        if name in self._survey.random or letters(name) == r"\epsilon":
            self._declarations[name] = Line(f"random {declared}", f"{reason}; guess: random")
        else:
            self._declarations[name] = Line(f"let {declared}", reason)

    def _complete(self, hoist: bool) -> bool:
        """Add what the reader still misses. False if there was nothing to add."""
        before = len(self._lines())
        derivation = self._derived(self._lines(), self._source.items)
        for error in derivation.errors:
            for name in error.undeclared:
                self._provide(name, hoist=True)
        for step in derivation.steps:
            for name in step.problem.undeclared if step.problem else ():
                self._provide(name, hoist)
        return len(self._lines()) > before

    @cached_property
    def _ties(self) -> dict[str, Mention]:
        """For a name, an equation such as `X = QR` that would be false if it were left free."""
        data = {name for name in self._known if letters(name) in ("y", "Y", "X", r"\beta")}
        return {
            name: mention
            for mention in reversed(self._survey.mentions)
            if mention.displayed and self._survey.symbol(mention.left) in data
            for name in self._survey.symbols(mention.right)
        }

    def _provide(self, name: str, hoist: bool, waiting: tuple[str, ...] = ()) -> None:
        """A display defines a name by itself, but too late for a statement, which must `hoist`."""
        name = self._unindexed.get(name, name)
        if name in self._known or name in self._declarations or name in self._definitions:
            return
        mention = self._survey.definition(name)
        if name in self._survey.sizes or self._shapes.is_size(name):
            line = Line(rf"let {name} \in \mathbb{{N}}", "guess: used as a size")
            self._declarations = {name: line} | self._declarations
        elif mention is None and _COMPUTED.search(name) and name not in self._survey.random:
            self._remarks[name] = rf"# define {name} = \ldots  # no definition was found"
        elif mention is None and (tie := self._ties.get(name)):
            reason = (
                f"not guessed: {self._at(tie)} ties it to the model; declare it, and assume that"
            )
            self._remarks[name] = rf"# let {name} \in \ldots  # {reason}"
        elif mention is None or name in waiting:
            sizes = r" \times ".join(self._shapes.sizes(name))
            space = rf"\mathbb{{R}}^{{{sizes}}}" if sizes else r"\mathbb{R}"
            self._declare(name, rf"{name} \in {space}", "guess: shape from use")
        elif hoist or not mention.displayed:
            for other in self._survey.symbols(mention.right):
                if self._survey.definition(other):
                    self._provide(other, True, (*waiting, name))
            if name not in self._declarations:
                self._definitions[name] = mention

    def _assumptions(self) -> list[Line]:
        """The first law, mean, variance, rank and sign of each symbol that was declared here."""
        found: dict[tuple[str, str], Line] = {}
        for mention in self._survey.mentions:
            subject = self._survey.subject(mention)
            if subject and subject[1] in self._declarations:
                reason = f"guess: assumed rather than claimed, {self._at(mention)}"
                found.setdefault(subject, Line(f"assume {mention.latex}", reason))
        return list(found.values())
