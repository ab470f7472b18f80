"""A derivation, written one statement at a time."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self

import sympy

from olsproof.build.held import BuildError, Held, hold
from olsproof.build.names import latex_name
from olsproof.build.notation import zeros_for
from olsproof.build.translation import Translator
from olsproof.language import derivation as doc
from olsproof.language.algebra import Named
from olsproof.language.calculus import Optimum
from olsproof.language.indexed import Entry, Table
from olsproof.language.latex import latex
from olsproof.language.nodes import Index, Node, Variable, merged
from olsproof.language.ordinary import RELATIONS
from olsproof.language.probability import Law
from olsproof.language.relations import LAWS, Relation, Sign
from olsproof.language.substitution import substitute
from olsproof.report.wording import declarations

SIGNS = {sign.value: sign for sign in Sign} | {
    "!=": Sign.NE,
    "<=": Sign.LE,
    ">=": Sign.GE,
    "~": Sign.SIM,
    "iid": Sign.IID,
    "in": Sign.IN,
}
_SIGN_OF = {kind: sign for sign, kind in RELATIONS.items()}
_PACKAGE = Path(__file__).parents[1]


class Builder:
    """Collects assumptions, definitions and claims. Symbols declare themselves by their use.

    A relation is given as `lhs, "=", rhs`, or as one SymPy relation such as `Eq(lhs, rhs)`.
    """

    def __init__(self, title: str) -> None:
        self._title, self._start = title, _caller()
        self._blocks: list[doc.Block] = [doc.Heading(self._start, 1, title)]
        self._translator = Translator()
        self._assumptions: tuple[Relation, ...] = ()
        self._declared: set[Variable] = set()
        self._chain: tuple[Any, Sequence[Any]] | None = None  # a next left side, and its guards

    def build(self) -> doc.Derivation:
        """What has been written so far, for `olsproof.check`, `show` and `export`."""
        name = re.sub(r"\W+", "-", self._title.lower()).strip("-")
        return doc.Derivation(name, self._start.path, tuple(self._blocks))

    def section(self, title: str) -> None:
        self._add(doc.Heading(_caller(), 2, title))

    def text(self, markdown: str) -> None:
        self._add(doc.Prose(_caller(), markdown))

    def assume(self, *relation: Any, where: Sequence[Any] = ()) -> None:
        """Grant a relation to the claims that follow."""
        granted = self._relation(*_sides(relation), where)
        if granted.fault:
            raise BuildError(f"`{granted.fault.node}` has no meaning: {granted.fault.rule}")
        self._add(doc.Statement(_caller(), "assume", latex(granted), (granted,)), granted)
        self._assumptions += (granted,)

    def define(self, name: str, body: Any, *parameters: Any) -> Any:
        """Name a formula, and return the name as a held formula.

        With indices as `parameters` it names a vector or matrix, and with symbols a function.
        """
        name = latex_name(name)
        node, *places = self._translator.formulas(body, *parameters)
        if node.fault:
            raise BuildError(f"`{node.fault.node}` has no meaning: {node.fault.rule}")
        if any(index not in places for index in node.indices):
            raise BuildError(f"pass the free indices of `{node}` to `define`, after the formula")
        if 0 < len(places) <= 2 and all(isinstance(place, Index) for place in places):
            named = Named(name, Table(node, *places))
            left, result = Entry(named, *places), hold(named)
        elif all(isinstance(place, Variable) for place in places):
            left = named = Named(name, node, *places)
            result = partial(Held, _Call(named)) if places else hold(named)
        else:
            raise BuildError("parameters must be symbols, or one or two indices that count from 1")
        definition = Relation(Sign.EQ, left, node)
        if definition.fault:
            raise BuildError(f"`{name}` cannot be defined: {definition.fault.rule}")
        self._translator.names.claim(name, named)
        self._add(doc.Statement(_caller(), "define", latex(definition), (definition,)), definition)
        return result

    def claim(
        self,
        *relation: Any,
        because: str = "",
        where: Sequence[Any] = (),
        expect: Literal["refuted", "invalid"] | None = None,
    ) -> Self:
        """Start a display with one step. `expect` marks a mistake that is shown on purpose."""
        if expect not in (None, "refuted", "invalid"):
            raise BuildError(f"`expect` is 'refuted' or 'invalid', not {expect!r}")
        left, sign, right = _sides(relation)
        step = self._step(left, sign, right, because, where)
        self._add(doc.Display(step.position, (step,), expect), step.relation)
        self._chain = left if sign in LAWS else right, where
        return self

    def then(self, sign: str, right: Any, because: str = "") -> Self:
        """Continue the last claim from its right side; a chain of laws keeps its left side."""
        display = self._blocks[-1]
        if self._chain is None or not isinstance(display, doc.Display):
            raise BuildError("`then` must directly follow a `claim` or another `then`")
        left, where = self._chain
        step = replace(self._step(*_sides((left, sign, right)), because, where), continues=True)
        self._blocks.pop()
        self._add(replace(display, steps=(*display.steps, step)), step.relation)
        self._chain = left if SIGNS[sign] in LAWS else right, where
        return self

    @contextmanager
    def supposing(self, *relation: Any, where: Sequence[Any] = ()) -> Iterator[None]:
        """An assumption that, like any made inside, holds only within the `with` block."""
        outer = self._assumptions
        self.assume(*relation, where=where)
        try:
            yield
        finally:
            self._assumptions, self._chain = outer, None

    def _step(self, left: Any, sign: Sign, right: Any, why: str, where: Sequence[Any]) -> doc.Step:
        relation = self._relation(left, sign, right, where)
        return doc.Step(_caller(), latex(relation), relation, self._assumptions, remark=why)

    def _relation(self, left: Any, sign: Sign, right: Any, where: Sequence[Any]) -> Relation:
        limits = [_sides(guard if isinstance(guard, tuple) else (guard,)) for guard in where]
        sides = [side for guard in limits for side in guard[::2]]
        lhs, rhs, *bounds = self._translator.formulas(left, right, *sides)
        if not all(v.domain == "natural" for bound in bounds for v in bound.variables):
            raise BuildError("`where` compares indices; state anything else with `assume`")
        guards = map(Relation, (guard[1] for guard in limits), bounds[::2], bounds[1::2])
        relation = Relation(sign, zeros_for(lhs, rhs), zeros_for(rhs, lhs), *guards)
        laws = [part for part in relation.walk() if isinstance(part, Law)]
        if laws != [rhs] * (sign in LAWS):
            raise BuildError("a law, and nothing else, stands on the right of `~` or `iid`")
        if sign is Sign.IID and len(lhs.indices) != 1:
            raise BuildError("`iid` needs one free index on its left, as in `u[i]`")
        if sign is Sign.IN and not (isinstance(rhs, Optimum) and rhs.is_point):
            raise BuildError("`in` needs an `argmin` or an `argmax` on its right")
        return relation

    def _add(self, block: doc.Block, formula: Node | None = None) -> None:
        """Add a block, after the declarations of the symbols that are new in it."""
        new = merged([formula.variables if formula is not None else ()], self._declared)
        self._declared.update(new)
        for declaration in declarations(new):
            _, text, random = declaration.split("$")
            self._blocks.append(doc.Statement(block.position, random.strip() or "let", text))
        self._blocks.append(block)
        self._chain = None


@dataclass(frozen=True)
class _Call:
    """The use of a function that `define` made."""

    function: Named

    def __call__(self, *arguments: Node) -> Node:
        name, parameters = self.function.name, self.function.arguments
        if [node.shape for node in arguments] != [node.shape for node in parameters]:
            raise BuildError(f"the arguments of `{name}` must match those of `{self.function}`")
        body = substitute(self.function.body, dict(zip(parameters, arguments, strict=True)))
        return Named(name, body, *arguments)

    def __repr__(self) -> str:
        # Held formulas are told apart by this text.
        return f"{self.function.name}@{id(self.function):x}"


def _sides(relation: Sequence[Any]) -> tuple[Any, Sign, Any]:
    match relation:
        case (left, str(sign), right) if sign in SIGNS:
            return left, SIGNS[sign], right
        case (_, sign, _):
            raise BuildError(f"unknown sign {sign!r}; choose from {' '.join(SIGNS)}")
        case (Relation() as given,) if not given.guards:
            return given.lhs, given.sign, given.rhs
        case (given,) if type(given) in _SIGN_OF:
            return given.lhs, _SIGN_OF[type(given)], given.rhs
        case (bool() | sympy.logic.boolalg.BooleanAtom() as given,):
            raise BuildError(
                f'the relation was evaluated to {given} beforehand; pass `lhs, "=", rhs`'
            )
    raise BuildError('give a relation as `lhs, "=", rhs`, or as a SymPy relation such as `Eq`')


def _caller() -> doc.Position:
    """The line of the user's own code that is running."""
    frame = inspect.currentframe()
    while frame and frame.f_back and _is_plumbing(frame.f_code.co_filename):
        frame = frame.f_back
    assert frame is not None
    path = Path(frame.f_code.co_filename)
    shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    return doc.Position(str(shown), frame.f_lineno)


def _is_plumbing(file: str) -> bool:
    return Path(file).is_relative_to(_PACKAGE) or Path(file).name == "contextlib.py"
