"""The built-in model that fits a document, and the letters that it writes differently."""

from collections.abc import Iterator
from typing import NamedTuple

from olsproof.read.formulas.syntax import (
    EMPTY,
    Syntax,
    factors,
    is_bracket,
    scripts,
    spell,
    split,
    walk,
)
from olsproof.read.init.survey import (
    Mention,
    Survey,
    call,
    declared_sizes,
    is_transposed,
    letters,
    terms,
)


class Fit(NamedTuple):
    equation: Mention
    response: str
    statements: list[str]


def fit(survey: Survey) -> Fit | None:
    """From the first model equation. The matrix form wins, since notes build up to it."""
    found = [(m, roles) for m in survey.mentions if (roles := _roles(survey, m))]
    if not found:
        gram = next((m for m in survey.mentions if _is_least_squares(m.right)), None)
        statements = ["use linear-model", *_renamed(_sizes(survey, {}))]
        return Fit(gram, "y", statements) if gram else None
    equation, roles = min(found, key=lambda pair: ("X" in pair[1]) == _stacks_a_line(survey))
    noise = roles[r"\varepsilon"]
    normal, variance = _noise(survey, noise)
    names = [name for name in survey.symbols(variance) if letters(name)[0] != "I"]
    matrices = [name for name in names if letters(name).lstrip("\\")[0].isupper()]
    scales = [name for name in names if name not in matrices]
    further = []
    if len(scales) == 1 and any(tree.text == "2" for tree in walk(variance)):
        roles[r"\sigma"] = scales[0]
    sizes = _sizes(survey, roles)
    scale = roles.get(r"\sigma", r"\sigma")
    moments = f"(0, {scale}^2 {matrices[0] if matrices else 'I'})"
    law = rf"assume {noise} \sim N{moments}"
    if "X" not in roles and matrices:
        return None
    if "X" not in roles:
        model = "simple-regression-model"
        further = [law] * normal
    elif len(matrices) == 1:
        model, roles[r"\Omega"] = "gls-model", matrices[0]
        further = [r"assume \sigma = 1"] * (not scales)
        further += [law] * normal
    else:
        model = "normal-linear-model" if normal else "linear-model"
    # With a fixed design, a variance given X would pass for the unconditional one.
    if (design := roles.get("X")) and len(matrices) <= 1 and _is_conditioned_on(survey, design):
        shape = rf"{sizes.get('n', 'n')} \times {sizes.get('p', 'p')}"
        conditional = rf"assume {noise} \mid {design} \sim {'N' * normal}{moments}"
        further = [rf"random {design} \in \mathbb{{R}}^{{{shape}}}", conditional, *further]
    return Fit(equation, roles["y"], [f"use {model}", *_renamed(sizes | roles), *further])


def _is_conditioned_on(survey: Survey, name: str) -> bool:
    brackets = (tree.parts[0] for tree in survey.trees if is_bracket(tree))
    given = (spell(x) for content in brackets for x in split(content, r"\mid")[1:])
    return letters(name) in map(letters, given)


def _stacks_a_line(survey: Survey) -> bool:
    """Whether the design is made of a vector `x`, so that the line is the model."""
    designs = (m.right for m in survey.mentions if letters(m.left.text) == "X")
    return any(
        "x" in map(spell, split(part, ",", "&"))
        for design in designs
        for part in walk(design)
        if part.kind == "list"
    )


def _roles(survey: Survey, mention: Mention) -> dict[str, str] | None:
    """The document's letter for each of the model's, if this is a model equation."""
    if mention.sign != "=" or mention.right.kind != "sum":
        return None
    parts = [mention.left, *(f for term in terms(mention.right) for f in factors(term))]
    names = [name for part in parts if (name := survey.symbol(part))]
    if len(names) < len(parts) or "-" in (part.text for part in mention.right.parts):
        return None
    if any(scripts(part)[0].kind == "accent" for part in parts) or letters(names[0]) not in "yY":
        return None
    lengths = [len(factors(term)) for term in terms(mention.right)]
    indexed = [bool(survey.indices(part)) for part in parts]
    if lengths == [2, 1] and not any(indexed):
        return dict(zip(("y", "X", r"\beta", r"\varepsilon"), names, strict=True))
    if lengths == [2, 1] and indexed[1] and is_transposed(parts[1]):
        return {"y": names[0], "X": "X", r"\beta": names[2], r"\varepsilon": names[3]}
    regressor = [letters(name) in "xX" for name in names]
    if lengths == [1, 2, 1] and not indexed[1] and regressor[2] != regressor[3]:
        slope = (r"\beta_1", "x") if regressor[3] else ("x", r"\beta_1")
        return dict(zip(("y", r"\beta_0", *slope, r"\varepsilon"), names, strict=True))
    return None


def _is_least_squares(tree: Syntax) -> bool:
    inverse, *rest = factors(tree) or (EMPTY,)
    names = [letters(part.text) for part in walk(tree) if part.kind == "sym"]
    is_inverted = any(sup.kind == "sum" for sup in scripts(inverse)[2])
    return is_inverted and len(rest) == 2 and "".join(names).replace("T", "").lower() == "xxxy"


def _noise(survey: Survey, noise: str) -> tuple[bool, Syntax]:
    """Whether the errors are ever called normal, and the first variance that they are given."""
    normal, variances = False, []
    for mention in survey.mentions:
        kind, name = survey.subject(mention) or ("", "")
        if letters(name) == letters(noise) and kind == "Var":
            variances.append(mention.right)
        elif letters(name) == letters(noise) and kind == "law":
            law, parameters = call(mention.right)
            normal |= law.startswith(("N", "MVN", "iidN"))
            variances += split(parameters, ",")[1:]
    return normal, variances[0] if variances else EMPTY


def _sizes(survey: Survey, roles: dict[str, str]) -> dict[str, str]:
    sizes = {"n": spell(survey.ranges["i"])} if "i" in survey.ranges else {}
    axes = {letters(roles.get("X", "X")): "np", letters(roles.get(r"\beta", r"\beta")): "p"}
    for mention in reversed([*survey.mentions, *survey.described]):
        kind, name = survey.subject(mention) or ("", survey.name(mention.left) or "")
        if kind == "rank" and axes.get(letters(name)) == "np":
            sizes["p"] = spell(mention.right)
        elif not kind and "x" not in roles:
            sizes |= zip(axes.get(letters(name), ""), declared_sizes(mention) or (), strict=False)
    return sizes


def _renamed(roles: dict[str, str]) -> Iterator[str]:
    for ours, theirs in roles.items():
        if letters(ours) != letters(theirs) and letters(theirs) != "Y":
            yield rf"rename {ours} \to {theirs}"
