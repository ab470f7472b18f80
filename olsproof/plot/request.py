"""From a line of a document and the user's choices to a picture."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from olsproof.checker import check_step
from olsproof.explain.grounds import steps_at
from olsproof.explain.repairs import granted
from olsproof.language.derivation import Derivation, InputError, Problem, Step
from olsproof.language.latex import latex
from olsproof.language.nodes import Domain, Node, Variable, merged
from olsproof.language.relations import Relation, Sign
from olsproof.plot.figures import rendered
from olsproof.plot.pictures import Curve, Sampling, curve, sampling, subject
from olsproof.refute.simulation import Given, NoValue
from olsproof.report.maths.unicode import to_unicode
from olsproof.verdicts import Verdict

Sweep = tuple[str, float, float]  # a parameter, and the ends of its range


def plot(
    derivation: Derivation,
    line: int,
    form: str,
    values: Mapping[str, Any],
    sweep: Sweep | None,
    formula: str | None,
    draws: int,
) -> bytes:
    """The content of a PNG, SVG or PDF file. Raises `InputError` if there is nothing to draw."""
    claims = [(s, s.relation) for s in steps_at(derivation, line) if s.relation is not None]
    # The conclusion of a chain comes last, and says the most.
    step, claim = next((pair for pair in claims[::-1] if subject(pair[1])), claims[-1])
    verdict = check_step(step).verdict
    try:
        if claim.fault:
            raise NoValue("its shapes do not fit; `olsproof check` says where")
        picture: Sampling | Curve
        if sweep is None:
            picture = sampling(claim, granted(step), _given(values, [claim, *granted(step)]), draws)
        else:
            node = claim.rhs if formula is None else _read(step, formula)
            given = _given(values, [node, *granted(step)])
            parameter = _variable(sweep[0], [node, *granted(step)])
            if not parameter.shape.is_scalar:
                raise NoValue(f"only a scalar can be varied, and ${parameter.name}$ is none")
            picture = curve(node, granted(step), given, parameter, sweep[1:])
            if formula is None and claim.sign is Sign.EQ and verdict is Verdict.PROVED:
                picture = replace(picture, name=latex(claim.lhs))
    except NoValue as error:
        raise InputError(Problem(step.position, f"this can't be plotted: {error}")) from None
    return rendered(picture, form, verdict)


def _read(step: Step, text: str) -> Node:
    relation: Relation | None = step.reread(text, text) if step.reread else None
    if relation is None or relation.lhs.fault:
        raise NoValue(f"`{text}` is no formula in the names that this step knows")
    return relation.lhs


def _bare(name: str) -> str:
    return re.sub(r"\\math[a-z]+|[\\{}\s]", "", name)


def _variable(name: str, nodes: Sequence[Node]) -> Variable:
    """`sigma`, `\\sigma` and `σ` all name the same quantity."""
    fixed = [v for v in merged(node.variables for node in nodes) if not v.random]
    for variable in fixed:
        if _bare(name) in (_bare(variable.name), to_unicode(variable.name)):
            return variable
    known = ", ".join(f"`{_bare(variable.name)}`" for variable in fixed) or "none"
    raise NoValue(f"`{name}` is not one of its fixed quantities, which are {known}")


def _given(values: Mapping[str, Any], nodes: Sequence[Node]) -> Given:
    given = {_variable(name, nodes): value for name, value in values.items()}
    for variable, value in given.items():
        if isinstance(value, list) == variable.shape.is_scalar:
            wanted = "a number" if variable.shape.is_scalar else "a list such as `[1, 2]`"
            raise NoValue(f"${variable.name}$ takes {wanted}")
        if (
            variable.domain is Domain.NATURAL
            and variable.shape.is_scalar
            and (value < 1 or value % 1)
        ):
            raise NoValue(f"${variable.name}$ takes a positive integer")
    return given
