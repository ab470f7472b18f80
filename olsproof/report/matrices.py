"""A counterexample in a terminal: small matrices side by side, and distributions as tables."""

from collections.abc import Iterable, Sequence

from olsproof.report.maths.unicode import to_unicode
from olsproof.report.messages import plain
from olsproof.report.terminal import cells, indented, padded, paint
from olsproof.verdicts import Binding, Counterexample, Outcome, Value

_GAP = "   "


def counterexample_lines(example: Counterexample, width: int) -> list[str]:
    lines = [paint("counterexample", "bold"), *indented(_beside(example.values, width), 2)]
    for place, outcomes in enumerate(example.distributions):
        if place:
            lines.append("  and, independently,")
        lines += indented(_table(outcomes, width), 2)
    lines += indented(map(plain, example.laws), 2)
    if example.realisation:
        lines += [
            paint("at the outcome", "bold"),
            *indented(_beside(example.realisation, width), 2),
        ]
    if example.compared:
        lines += [
            paint("gives", "bold"),
            *indented(_beside(example.compared, width, "   but   "), 2),
        ]
    return lines + [plain(example.note)] * bool(example.note)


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
            bands.append(block)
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
