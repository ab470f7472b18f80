"""What every format says about a step: its formula, its remarks, and the setting that it is in."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from olsproof.language.algebra import Named, Written
from olsproof.language.derivation import Step
from olsproof.language.latex import latex
from olsproof.language.nodes import Domain, Node, Variable
from olsproof.verdicts import (
    BY_COUNTEREXAMPLE,
    Binding,
    Counterexample,
    Outcome,
    Result,
    Value,
    Verdict,
)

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


def listed(items: Sequence[str]) -> str:
    return " and ".join(items) if len(items) < 3 else f"{'; '.join(items[:-1])}; and {items[-1]}"


def formulas(nodes: Iterable[Node]) -> str:
    return listed([f"${latex(node)}$" for node in nodes])


def verdict_words(result: Result) -> str:
    return f"{result.verdict}, as expected" if result.expected else result.verdict.value


def reason_words(result: Result) -> str:
    """What follows the verdict, colon included."""
    if result.echoes:
        return ": the line above breaks this step as well"
    return "" if result.reason in ("", BY_COUNTEREXAMPLE) else f": {result.reason}"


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


def declared(variables: Iterable[Variable]) -> list[tuple[str, bool]]:
    """LaTeX that gives each variable's shape, one for all of a kind, and whether it is random."""
    kinds: dict[tuple[bool, str], list[str]] = {}
    for variable in variables:
        kinds.setdefault((variable.random, _range(variable)), []).append(variable.name)
    return [(", ".join(names) + where, random) for (random, where), names in kinds.items()]


def declarations(variables: Iterable[Variable]) -> list[str]:
    return [f"${text}$" + " random" * random for text, random in declared(variables)]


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
    return tuple(name for name in abbreviations_in(nodes) if not isinstance(name, Written))


def abbreviations_in(nodes: Sequence[Node]) -> tuple[Named, ...]:
    """The same, with the notation that the reader spells out."""
    parts: dict[Node, None] = {}
    stack = list(reversed(nodes))
    while stack:
        if (node := stack.pop()) not in parts:
            parts[node] = None
            stack += reversed(node.args)
    return tuple(part for part in parts if isinstance(part, Named))


def value_latex(value: Value) -> str:
    if len(value) == 1 and len(value[0]) == 1:
        return _entry(value[0][0])
    rows = r" \\ ".join(" & ".join(map(_entry, row)) for row in value)
    return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"


def _entry(entry: Fraction | str) -> str:
    return str(entry).replace("…", r"\ldots").replace("...", r"\ldots")


def binding_latex(binding: Binding) -> str:
    return f"{binding.name} = {value_latex(binding.value)}"


def differing(example: Counterexample) -> list[Binding]:
    """What was compared, less a side that is a plain number: `0 = 0` tells nothing."""
    return [side for side in example.compared if not re.fullmatch(r"-?[0-9.]+", side.name)]


def contrast(example: Counterexample) -> str:
    """The word between the sides, which may be equal where a strict inequality fails."""
    values = [side.value for side in example.compared]
    return "but" if len(values) == 2 and values[0] != values[1] else "and"


def evidence(result: Result) -> list[str]:
    """The counterexample, the repair and the hints, as sentences for running text."""
    said = []
    if example := result.counterexample:
        finite = "; independently, ".join(map(_distribution, example.distributions))
        parts = [_bindings(example.values), *example.laws, finite]
        said.append("Counterexample: " + "; ".join(filter(None, parts)) if any(parts) else "")
        said.append(
            f"Take the outcome {_bindings(example.realisation)}" * bool(example.realisation)
        )
        sides = _bindings(differing(example), f" {contrast(example)} ")
        said.append(f"Here {sides}" * bool(sides))
        said.append(example.note)
    said += [f"Did you mean ${result.repair.latex}$?"] if result.repair else []
    return [sentence(text) for text in (*said, *result.hints) if text]


def sentence(message: str) -> str:
    return message[:1].upper() + message[1:] + "." * (not message.endswith((".", "?")))


def _bindings(bindings: Iterable[Binding], joint: str = ", ") -> str:
    return joint.join(f"${binding.name} = {_in_line(binding.value)}$" for binding in bindings)


def _in_line(value: Value) -> str:
    """A column lies down, so as not to spread the lines of a paragraph."""
    if len(value) == 1 or len(value[0]) > 1:
        return value_latex(value)
    return rf"({', '.join(_entry(row[0]) for row in value)})^\top"


def _distribution(outcomes: Sequence[Outcome]) -> str:
    def joint(parts: Sequence[str]) -> str:
        return f"${parts[0]}$" if len(parts) == 1 else f"(${'$, $'.join(parts)}$)"

    names = joint([binding.name for binding in outcomes[0].values])
    values = ", ".join(joint([_in_line(b.value) for b in outcome.values]) for outcome in outcomes)
    if len(outcomes) == 1:
        return f"{names} is always {values}"
    chances = ", ".join(f"${outcome.probability}$" for outcome in outcomes)
    return f"{names} takes the values {values} with probabilities {chances}"
