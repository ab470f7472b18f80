"""What every format says about a step: its formula, its remarks, and the setting that it is in."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from olsproof.language.algebra import Named, Written
from olsproof.language.derivation import Step
from olsproof.language.latex import latex
from olsproof.language.nodes import Domain, Node, Variable, merged
from olsproof.verdicts import Binding, Result, Value, Verdict

MARKS = {
    Verdict.PROVED: "✓",
    Verdict.REFUTED: "✗",
    Verdict.INVALID: "✗",
    Verdict.TESTED: "?",
    Verdict.UNCHECKED: "?",
    Verdict.GIVEN: "",
    Verdict.SKIPPED: "",
}
_BOUNDS = {Domain.POSITIVE: " > 0", Domain.NONNEGATIVE: r" \geq 0"}


class Remark(NamedTuple):
    lead: str
    message: str


def step_latex(step: Step) -> str:
    """The step as it was understood, and so without macros; as written, if it was not."""
    return step.latex if step.relation is None else latex(step.relation)


def step_message(step: Step) -> str:
    if step.relation is None:
        return f"`{' '.join(step.latex.replace('`', chr(39)).split())}`" if step.latex else ""
    return f"${latex(step.relation)}$"


def formulas(nodes: Iterable[Node]) -> str:
    return " and ".join(f"${latex(node)}$" for node in nodes)


def verdict_words(result: Result) -> str:
    return f"{result.verdict}, as expected" if result.expected else result.verdict.value


def provisos(result: Result) -> list[Remark]:
    """What a reader must know so as not to take the verdict for more than it says."""
    step = result.step
    remarks = [Remark("provided that", condition) for condition in result.conditions]
    if premises := (*step.premises, *step.antecedents):
        remarks.append(
            Remark(
                "follows from" if result.verdict is Verdict.PROVED else "starting from",
                formulas(premises),
            )
        )
    return remarks + [Remark("note:", note) for note in step.notes]


def declarations(variables: Iterable[Variable]) -> list[str]:
    """Messages that give each variable's shape, one for all of a kind."""
    kinds: dict[tuple[bool, str], list[str]] = {}
    for variable in variables:
        kinds.setdefault((variable.random, _range(variable)), []).append(variable.name)
    return [
        f"${', '.join(names)}{where}$" + " random" * random
        for (random, where), names in kinds.items()
    ]


def _range(variable: Variable) -> str:
    shape, bound = variable.shape, _BOUNDS.get(variable.domain, "")
    if shape.is_scalar and bound:
        return bound
    numbers = r"\mathbb{N}" if variable.domain is Domain.NATURAL else r"\mathbb{R}"
    if shape.is_scalar:
        return rf" \in {numbers}"
    size = shape.rows if shape.is_column else shape
    return rf" \in {numbers}{f'_{{{bound}}}' * bool(bound)}^{{{size}}}"


def names_in(nodes: Sequence[Node]) -> tuple[Named, ...]:
    """The uses of definitions in these nodes, and in the definitions themselves."""
    parts = merged(node.walk() for node in nodes)
    return tuple(p for p in parts if isinstance(p, Named) and not isinstance(p, Written))


def value_latex(value: Value) -> str:
    if len(value) == 1 and len(value[0]) == 1:
        return _entry(value[0][0])
    rows = r" \\ ".join(" & ".join(map(_entry, row)) for row in value)
    return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"


def _entry(entry: Fraction | str) -> str:
    return str(entry).replace("…", r"\ldots").replace("...", r"\ldots")


def binding_latex(binding: Binding) -> str:
    return f"{binding.name} = {value_latex(binding.value)}"
