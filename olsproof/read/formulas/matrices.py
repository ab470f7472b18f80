"""Brackets that make something: block matrices, tuples, norms and inner products."""

from collections.abc import Sequence
from contextlib import suppress
from functools import reduce

from olsproof.language import algebra as al
from olsproof.language.indexed import Entry, Sum, Table, fresh_index
from olsproof.language.nodes import Identity, Index, Node, Number, Ones
from olsproof.language.probability import Expectation
from olsproof.language.shapes import Shape, Size
from olsproof.read.formulas import dots
from olsproof.read.formulas.context import Context
from olsproof.read.formulas.entries import entry_at
from olsproof.read.formulas.fitting import FREE, Hint, alike, fit
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.names import declared
from olsproof.read.formulas.syntax import (
    DOTS,
    EMPTY,
    ONE,
    Syntax,
    factors,
    replaced,
    separated,
    spell,
    split,
    term,
)


def blocks(context: Context, content: Syntax, hint: Hint) -> Node:
    """The content of a matrix environment."""
    rows = [split(row, "&") for row in split(content, r"\\") if row != EMPTY]
    cells = [(j, k, cell) for j, row in enumerate(rows) for k, cell in enumerate(row)]
    along = [cell for j, k, cell in cells if j == k]
    is_sparse = all(
        j == k or cell.text in ("0", DOTS.text) or cell == EMPTY for j, k, cell in cells
    )
    if is_sparse and DOTS in along and len(along) == len(rows) == max(map(len, rows)):
        return diagonal(context, along, hint)
    if [len(row) for row in rows] == [3, 3, 3] and along[1] == rows[0][1] == DOTS:
        with suppress(Unreadable):
            return _grid(context, rows, hint)
        return _with_own_diagonal(context, rows)
    return _grid(context, rows, hint)


def _with_own_diagonal(context: Context, rows: list[list[Syntax]]) -> Node:
    """Four corners, where the diagonal has a pattern of its own, as variances do."""
    (first, _, above), _, (below, _, last) = rows
    member, row, column, end = dots.off_diagonal(above, below)
    size = al.as_size(context.scalar(end))
    if size is None:
        raise Unreadable(f"${spell(end)}$ is no size.")
    down, across = context.new_slot(row.text, size), context.new_slot(column.text, size)
    with context.binding(down, across):
        entry, inner = context.scalar(member), context.scalar(replaced(member, column, row))
    own = diagonal(context, [first, DOTS, last], Hint(size, size))
    hidden = al.Diagonal(Table(inner, down.index))
    return al.Plus(Table(entry, down.index, across.index), al.Negative(hidden), own)


def diagonal(context: Context, items: Sequence[Syntax], hint: Hint) -> Node:
    """The matrix with these scalars on its diagonal."""
    written = [item for item in items if item != DOTS]
    if len(set(written)) == 1 and DOTS in items:
        side = hint.rows or hint.columns or context.default_size(written[0], square=True)
        context.doubt_if_wide(entry := context.scalar(written[0]), "A diagonal holds scalars.")
        return al.Times(entry, Identity(Shape(side, side)))
    if any(not context.alone(item).shape.is_scalar for item in written):
        raise Unreadable("Write a block diagonal matrix in full, with `bmatrix`.")
    return al.Diagonal(stacked(context, items))


def _grid(context: Context, rows: list[list[Syntax]], hint: Hint = FREE) -> Node:
    cells = [cell for row in rows for cell in row]
    if DOTS in cells and (len(rows) == 1 or len(cells) == len(rows)):
        return _run(context, cells, downwards=len(rows) > 1)
    if any(set(row) <= {DOTS, EMPTY} for row in rows) and DOTS in cells:
        return _run(context, [_as_row(row) for row in rows], downwards=True)
    if len(rows) > 1 and all(DOTS in row for row in rows):
        return _grid(context, [[_as_row(row)] for row in rows])
    if not rows or DOTS in cells or EMPTY in cells or len(set(map(len, rows))) > 1:
        raise Unreadable("The dots or blanks in this matrix are not read. Define its entries.")
    width = len(rows[0])

    def hint_for(nodes: list[Node | None], k: int) -> Hint:
        shapes = [(divmod(at, width), x.shape) for at, x in enumerate(nodes) if x is not None]
        heights = {row: shape.rows for (row, _), shape in shapes}
        widths = {column: shape.columns for (_, column), shape in shapes}
        return Hint(
            heights.get(k // width) or _remainder(hint.rows, heights, len(rows)),
            widths.get(k % width) or _remainder(hint.columns, widths, width),
        )

    nodes = fit([context.part(cell) for cell in cells], hint_for)
    if len(nodes) == 1:
        return nodes[0]
    matrix = al.Blocks([nodes[k : k + width] for k in range(0, len(nodes), width)])
    if matrix.fault and matrix.fault.node is matrix and ONE in cells:
        context.doubt(r"$1$ was read as a number. A column of ones is `\mathbf{1}`.")
    return matrix


def _remainder(total: Size | None, known: dict[int, Size], count: int) -> Size | None:
    """What is left of a side for the one block along it whose size is open."""
    if total is None or len(known) != count - 1:
        return None
    rest = reduce(Size.__sub__, known.values(), total)
    counts = [rest.constant, *(times for _, times in rest.terms)]
    return rest if min(counts) >= 0 < max(counts) else None


def _as_row(cells: list[Syntax]) -> Syntax:
    if set(cells) <= {DOTS, EMPTY}:
        return DOTS
    return Syntax("group", r"\begin{matrix}", (separated(cells, "&"),))


def stacked(context: Context, items: Sequence[Syntax]) -> Node:
    return _grid(context, [[item] for item in items])


def _run(context: Context, cells: list[Syntax], downwards: bool) -> Node:
    """`(x_1, ..., x_n)`, of scalars, or of the rows or columns of a matrix."""
    run = dots.run(tuple(cells))
    if run.first != ONE or DOTS in run.after:
        raise Unreadable("Dots in a matrix must stand for entries that count from 1.")
    if run.before or run.after:
        middle = cells[len(run.before) : len(cells) - len(run.after)]
        inner = Syntax(
            "group", r"\begin{matrix}", (separated(middle, r"\\" if downwards else "&"),)
        )
        parts = [*run.before, inner, *run.after]
        return _grid(context, [[part] for part in parts] if downwards else [parts])
    slot = context.new_slot(run.counter.text, al.as_size(context.scalar(run.last)))
    with context.binding(slot):
        member = context.alone(run.member)
    if slot.size is None:
        raise Unreadable(f"${spell(run.last)}$ is no size.")
    index, shape = slot.index, member.shape
    if shape.is_scalar:
        table = _vector(member, index)
    elif shape.is_row if downwards else shape.is_column:
        across = fresh_index(Index("j", shape.columns if downwards else shape.rows), member, index)
        if isinstance(member, al.Blocks) and downwards:
            return _side_by_side(member, index, across)
        table = Table(entry_at(member, across), index, across)
    else:
        raise Unreadable("Dots in a matrix must stand for scalars, rows or columns.")
    return table if downwards else al.Transpose(table)


def _side_by_side(row: al.Blocks, index: Index, across: Index) -> Node:
    """The matrix with such a row for each index, as blocks of columns."""

    def columns(block: Node) -> Node:
        if block is Number(1):
            return Ones(al.column(index.size))
        if block.shape.is_scalar:
            return _vector(block, index)
        along = Index(across.name, block.shape.columns, across.serial)
        return Table(entry_at(block, along), index, along)

    return al.Blocks([[columns(block) for block in row.args]])


def _vector(member: Node, index: Index) -> Node:
    is_whole = isinstance(member, Entry) and member.args[1:] == (index,)
    if is_whole and member.args[0].shape == al.column(index.size) and not member.args[0].indices:
        return member.args[0]
    return Table(member, index)


def listed(context: Context, group: Syntax, transposed: bool, hint: Hint) -> Node:
    """`[A, B]` and `[A ~ B]` are rows. `(a, b)` is a column, unless only a row makes sense."""
    rows = [split(row, ",", r"\mid", ":") for row in split(group.parts[0], ";")]
    is_set = group.text == r"\{" and DOTS not in rows[0]  # but a sample is a column
    if is_set or any(cell.kind == "list" for row in rows for cell in row):
        raise Unreadable(f"${spell(group)}$ is no number, vector or matrix.")
    context.doubt(f"${spell(group)}$ was read as a matrix of blocks.")
    if len(rows) > 1 or group.text == "[" or transposed:
        return _grid(context, rows)
    try:
        row = _grid(context, rows)
    except Unreadable:
        return stacked(context, rows[0])
    wanted = hint.columns is not None and hint.columns.literal != 1
    if row.fault or (row.shape.is_row and not wanted):
        return stacked(context, rows[0])
    return row


def spaced(context: Context, content: Syntax) -> Node | None:
    """`[A ~ B]`, unless the space only sets factors apart."""
    parts = factors(content)
    if not any(part.text == "~" for part in parts):
        return None
    cells: list[list[Syntax]] = [[]]
    for part in parts:
        if part.text == "~":
            cells.append([])
        else:
            cells[-1].append(part)
    try:
        row = _grid(context, [[term(cell) for cell in cells]])
    except Unreadable:
        return None
    if row.fault or row.shape.is_row:
        context.doubt(f"The space in $[{spell(content)}]$ was read as a product.")
        return None
    if not al.product(*row.args).fault:
        raise Unreadable("This may be a product or a row of blocks. Write a comma or `\\cdot`.")
    return row


def modulus(context: Context, content: Syntax, squared: bool) -> Node:
    node = context.alone(content)
    if node.shape.is_scalar:
        return al.Abs(node)
    if node.shape.is_column and squared:
        return al.Norm(node)
    if node.shape.is_column:
        raise Unreadable(rf"Bars round the vector ${spell(content)}$ are unclear. A norm is `\|`.")
    if not node.shape.is_square:
        context.doubt("Bars round a matrix were read as its determinant.")
    return al.Determinant(node)


def norm(context: Context, content: Syntax, sub: Syntax) -> Node:
    node = context.alone(content)
    is_vector = node.shape.is_column or node.shape.is_row
    if node.fault or sub.text in ("F", r"\mathrm{F}") or (is_vector and spell(sub) in ("", "2")):
        return al.Norm(node)
    if is_vector and sub == ONE:
        index = Index("i", node.shape.rows if node.shape.is_column else node.shape.columns,
                      1 + max((i.serial for i in node.indices), default=-1))  # fmt: skip
        return al.Written(rf"\|{spell(content)}\|_1", Sum(al.Abs(Entry(node, index)), index))
    weights = declared(context, sub) if node.shape.is_column else None
    if weights is not None and weights.shape.rows == weights.shape.columns == node.shape.rows:
        return al.Root(al.Times(al.Transpose(node), weights, node))
    raise Unreadable(r"This norm is not read. Write `\|x\|` of a vector or `\|A\|_F` of a matrix.")


def inner_product(context: Context, content: Syntax) -> Node:
    trees = split(content, ",", r"\mid")
    if len(trees) == 1 and (operand := context.alone(content)).random:
        return Expectation(operand)
    if len(trees) != 2:
        raise Unreadable(r"An inner product needs two operands, as in `\langle a, b \rangle`.")
    left, right = alike([context.part(tree) for tree in trees])
    inner = al.Times(al.Transpose(left), right)
    if left.shape != right.shape:
        context.doubt("An inner product takes two vectors of one length.")
    return inner if left.shape.is_column else al.Trace(inner)
