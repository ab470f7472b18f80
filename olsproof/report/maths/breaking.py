"""Break a displayed formula into lines that fit, from an estimate of its width in em."""

from dataclasses import replace

from olsproof.report.maths import symbols as sy
from olsproof.report.maths.atoms import Atom, Row, is_infix, parse, sign_of

INDENT = 1.0  # of a continued line

# Computer Modern's widths with italic correction, rounded up.
_WIDTHS = dict.fromkeys("0123456789", 0.5) | dict.fromkeys("ijlt", 0.42)
_WIDTHS |= dict.fromkeys("MWm", 1.05) | dict.fromkeys("HNXKYw", 0.92) | {",": 0.45, ".": 0.28}
_WIDTHS |= dict.fromkeys(sy.FENCES, 0.42) | dict.fromkeys(sy.RELATIONS | sy.ADDITIVE, 0.78)
_WIDTHS |= sy.SPACES | {r"\top": 0.82, r"\cdot": 0.28, r"\cdots": 1.5, r"\ldots": 1.4}
_WIDTHS |= dict.fromkeys((r"\implies", r"\iff", r"\Longrightarrow", r"\Longleftrightarrow"), 2.3)
_SCRIPT_SCALE = 0.8
_OPEN, _CLOSE = Atom("(", size=r"\Bigl"), Atom(")", size=r"\Bigr")


def width(row: Row, script: bool = False) -> float:
    total = 0.0
    for place, atom in enumerate(row):
        total += _atom_width(atom, script) + 0.56 * (not script and is_infix(row, place))
    return total


def _atom_width(atom: Atom, script: bool = False) -> float:
    base = _bare_width(atom, script)
    scripts = [width(row, True) * _SCRIPT_SCALE + 0.05 for row in (atom.below, atom.above) if row]
    if atom.head in (*sy.LARGE, *sy.WITH_LIMITS, r"\operatorname*"):
        return max([base, *scripts]) + 0.34
    return base + max(scripts, default=0.0)


def _bare_width(atom: Atom, script: bool) -> float:
    head = atom.head
    if atom.size:
        return 0.9
    if atom.cells:
        columns = range(max(map(len, atom.cells)))
        widths = [max(width(line[k]) for line in atom.cells if k < len(line)) for k in columns]
        return sum(widths) + len(widths) + 0.8 * (head in sy.GRIDS)
    if atom.args:
        extra = 1.0 if head in (r"\sqrt", r"\binom") else 0.25 if len(atom.args) > 1 else 0.0
        return max(width(arg, script) for arg in atom.args) + extra
    if head in sy.FUNCTIONS or head == r"\text":
        return 0.55 * len(atom.text or head)
    if head in sy.LARGE:
        return 1.45
    return _WIDTHS.get(head, 0.82 if sy.LETTERS.get(head, head).isupper() else 0.6)


def broken(row: Row, room: float) -> list[Row]:
    """Lines no wider than `room`, where that can be done. All but the first are to be indented."""
    if width(row) <= room:
        return [row]
    rest = loosened(row, room - INDENT - 2.0)
    lines: list[Row] = []
    while (end := _best_break(rest, room - INDENT * bool(lines))) < len(rest):
        lines.append(rest[:end])
        product = _is_juxtaposition(rest, end)
        rest = (Atom("{", ((),)), *[Atom(r"\times")] * product, *rest[end:])
    return [*lines, rest]


def loosened(row: Row, room: float) -> Row:
    """The same formula with nothing that must stay on one line and is too wide for it."""
    atoms: list[Atom] = []
    for atom in row:
        opened = _opened(atom) if _atom_width(atom) > room else None
        if opened:
            if atom.below is not None or atom.above is not None:
                opened = (_OPEN, *opened, replace(_CLOSE, below=atom.below, above=atom.above))
            atoms += loosened(opened, room)
        else:
            fixed = {r"\left": r"\Bigl", r"\right": r"\Bigr", r"\middle": r"\Bigm"}
            atoms.append(replace(atom, size=fixed.get(atom.size, atom.size)))
    return tuple(atoms)


def _opened(atom: Atom) -> Row | None:
    parts = [(_OPEN, *arg, _CLOSE) for arg in atom.args]
    if atom.head in sy.FRACTIONS:
        return (*parts[0], *parts[1][:-1], replace(_CLOSE, above=parse("-1")))
    if atom.head == r"\sqrt":
        return (*parts[0][:-1], replace(_CLOSE, above=parse("1/2")))
    if atom.head in ("bmatrix", "pmatrix"):
        atoms: list[Atom] = []
        for line in atom.cells:
            for cell in line:
                atoms += [*cell, Atom(","), Atom(r"\;")]
            atoms[-2] = Atom(";")
        return (replace(_OPEN, head="["), *atoms[:-2], replace(_CLOSE, head="]"))
    return atom.args[0] if atom.head == "{" else None


def _is_juxtaposition(row: Row, place: int) -> bool:
    """Whether one factor ends before this place and another starts at it."""
    before, after = row[place - 1], row[place]
    if before.head in sy.SPACES and place > 1 and sy.SPACES[before.head] < 1:
        return _is_juxtaposition((row[place - 2], after), 1)
    ends = before.head in sy.CLOSING or before.head in sy.FRACTIONS or before.above is not None
    starts = after.head in sy.OPENING or after.head in sy.LARGE or after.head in sy.LETTERS
    starts = starts or after.head in sy.FUNCTIONS
    starts = starts or after.head.isalpha() or (bool(after.args) and after.head not in sy.STACKS)
    return ends and starts and before.head not in sy.LARGE


def _best_break(row: Row, room: float) -> int:
    """Where the first line ends: late, outside brackets, and before a sign rather than a factor."""
    best, least = len(row), float("inf")
    used, depth = 0.0, 0
    for place, atom in enumerate(row):
        infix = is_infix(row, place)
        listed = place > 0 and row[place - 1].head in (",", ";", r"\quad", r"\qquad")
        if place > 2 and (infix or listed or _is_juxtaposition(row, place)):
            weak = listed or atom.head in sy.ADDITIVE or sign_of(atom) in sy.RELATIONS
            cost = 0.7 * depth + 0.35 * (not weak) + (1 - used / room) ** 2
            if cost < least and (used <= room or best == len(row)):
                best, least = place, cost
        used += _atom_width(atom) + 0.56 * infix
        if used > room and best < len(row):
            return best
        depth += (atom.head in sy.OPENING) - (atom.head in sy.CLOSING)
    return len(row)
