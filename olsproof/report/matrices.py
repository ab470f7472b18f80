"""A counterexample in a terminal: small matrices side by side, and distributions as tables."""

from collections.abc import Iterable, Sequence

from olsproof.report.maths.unicode import to_unicode
from olsproof.report.messages import plain
from olsproof.report.terminal import cells, indented, padded, paint, wrapped
from olsproof.report.wording import contrast, differing
from olsproof.verdicts import Binding, Counterexample, Outcome, Value

_GAP = "   "


def counterexample_lines(example: Counterexample, width: int) -> list[str]:
    instance = _beside(example.values, width)
    for place, outcomes in enumerate(example.distributions):
        instance += ["and, independently,"] * bool(place) + _table(outcomes, width)
    instance += [line for law in example.laws for line in wrapped(plain(law), width - 2, hang=2)]
    sections = {
        "counterexample": instance,
        "at the outcome": _beside(example.realisation, width),
        "gives" if instance else "in fact": _beside(
            differing(example), width, f"   {contrast(example)}   "
        ),
    }
    lines = []
    for title, body in sections.items():
        lines += [paint(title, "bold"), *indented(body, 2)] if body else []
    return lines + wrapped(plain(example.note), width) * bool(example.note)


def _texts(value: Value) -> list[list[str]]:
    return [[paint(str(entry).replace("-", "−")) for entry in row] for row in value]


def _matrix(value: Value) -> list[str]:
    texts = _texts(value)
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    rows = ["  ".join(map(str.rjust, row, widths)) for row in texts]
    if len(rows) == 1:
        return rows if len(widths) == 1 else [f"[{rows[0]}]"]
    fences = ["⎡⎤", *["⎢⎥"] * (len(rows) - 2), "⎣⎦"]
    return [row.join(fence) for row, fence in zip(rows, fences, strict=False)]


def _equation(binding: Binding) -> list[str]:
    name = paint(to_unicode(binding.name)) + " = "
    first, *others = _matrix(binding.value)
    return [name + first, *indented(others, cells(name))]


def _beside(bindings: Iterable[Binding], width: int, gap: str = _GAP) -> list[str]:
    """Equations from left to right, on as many bands as they need."""
    bands: list[list[str]] = []
    for block in map(_equation, bindings):
        used = max(map(cells, bands[-1])) if bands else width
        if used + len(gap) + cells(block[0]) > width - 2:
            # The word between two values goes with the second.
            word = gap.lstrip() * bool(bands)
            bands.append([word + block[0], *indented(block[1:], len(word))])
            continue
        band = bands[-1]
        band += [""] * (len(block) - len(band))
        for place, line in enumerate(block):
            band[place] = padded(band[place], used) + (" " * len(gap) if place else gap) + line
    return [line for band in bands for line in band]


def _table(outcomes: Sequence[Outcome], width: int) -> list[str]:
    """One column an outcome, with its probability below, on as many bands as they need."""
    names = [
        line
        for binding in outcomes[0].values
        for line in (paint(to_unicode(binding.name)), *[""] * (len(binding.value) - 1))
    ]
    heads = _column([*names, "probability"])
    bands: list[list[str]] = []
    for outcome in outcomes:
        values = [line for binding in outcome.values for line in _matrix(binding.value)]
        column = _column([*values, str(outcome.probability)])
        if not bands or cells(bands[-1][0]) + 2 + cells(column[0]) > width - 2:
            bands.append([f"{head} │" for head in heads])
        bands[-1] = [f"{line}  {entry}" for line, entry in zip(bands[-1], column, strict=True)]
    return [line for band in bands for line in band]


def _column(lines: list[str]) -> list[str]:
    width = max(map(cells, lines))
    return [" " * (width - cells(line)) + line for line in lines]
