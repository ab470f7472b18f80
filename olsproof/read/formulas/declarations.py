"""What `let` and `random` declare."""

from olsproof.language.algebra import Transpose
from olsproof.language.indexed import Entry
from olsproof.language.nodes import Domain, Index, Node, Variable, Whole
from olsproof.language.relations import Relation
from olsproof.language.shapes import SCALAR, Shape, Size
from olsproof.read.formulas import dots
from olsproof.read.formulas.claims import new_context
from olsproof.read.formulas.clauses import Qualifiers
from olsproof.read.formulas.context import Context
from olsproof.read.formulas.definitions import Bindings, head_of, with_root
from olsproof.read.formulas.entries import HOLE, capitalised, pieces, with_subscript
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.names import letter, letters, square_root_of
from olsproof.read.formulas.scope import Family, Scope
from olsproof.read.formulas.spaces import Space, size_letters, space
from olsproof.read.formulas.symbols import size
from olsproof.read.formulas.syntax import (
    DOTS,
    EMPTY,
    ONE,
    Syntax,
    factors,
    scripted,
    scripts,
    spell,
    split,
    term,
)


class Declaration:
    """One `let` or `random`. Sizes are bound at once, and the other names are returned."""

    def __init__(self, scope: Scope, random: bool, qualifiers: Qualifiers) -> None:
        self.scope, self.random, self.qualifiers = scope, random, qualifiers
        self.bindings: Bindings = {}
        self.relations: list[Relation] = []
        for _, _, last in qualifiers.ranges:
            self.sizes_in(last)

    def context(self) -> Context:
        return new_context(self.scope, (), self.qualifiers)

    def sizes_in(self, tree: Syntax) -> None:
        ranged = {index for index, _, _ in self.qualifiers.ranges}
        for written in size_letters(tree):
            name = spell(written)
            if ranged.intersection(map(letter, pieces(scripts(written)[1]))):
                raise Unreadable(
                    f"A size that changes with an index, as ${name}$ does, is not read. "
                    "Groups of unequal size can be declared one by one."
                )
            if self.scope.find(name) is None:
                self.scope.bind(name, self.scope.variable(name, SCALAR, Domain.NATURAL))

    def declare_in(self, names: Syntax, tree: Syntax) -> None:
        if scripts(tree)[0].kind == "sym":
            for exponent in scripts(tree)[2]:
                self.sizes_in(exponent)
        self.declare(names, space(self.context(), tree))

    def declare(self, names: Syntax, found: Space) -> None:
        items = split(names, ",")
        if DOTS in items:
            run = dots.run(tuple(items))
            if run.first != ONE:
                raise Unreadable("Entries count from 1. Declare the one before them by itself.")
            self.sizes_in(run.last)
            self.qualifiers.ranges.append((run.counter.text, ONE, run.last))
            items = [*run.before, run.member, *run.after]
        for item in items:
            head = head_of(item)
            if head is None:
                raise Unreadable(f"${spell(item)}$ is no name that can be declared.")
            if any(self.scope.find(letter(x)) for part in head[1] for x in letters(part)):
                raise Unreadable(f"${spell(item)}$ is an unknown function. `define` it instead.")
            name = term([head[0], factors(item)[-1]]) if head[1] else head[0]
            self.relations += found.bounds(self.context(), self.one(name, found))

    def one(self, name: Syntax, found: Space) -> Node:
        context = self.context()
        ranged = {index: (first, last) for index, first, last in self.qualifiers.ranges}
        written = [letter(part) for part in pieces(scripts(name)[1])]
        if written and all(index in ranged for index in written):
            if any(ranged[x][0] != ONE or ranged[x][1] == EMPTY for x in written):
                raise Unreadable(r"Entries count from 1 to a size, as in `i = 1, \ldots, n`.")
            lengths = [size(context, ranged[x][1]) for x in written]
            return self.entries(name, found, [*map(Index, written, lengths)])
        if any(x in ("i", "j") and context.find(x) is None for x in written):
            raise Unreadable(rf"Add the range of ${spell(name)}$, as in `, i = 1, \ldots, n`.")
        root = square_root_of(name)
        if root and found.shape.is_scalar and found.domain is not Domain.REAL and not found.ends:
            known = self.scope.find(spell(root))
            if known is None or (isinstance(known, Variable) and known.shape.is_scalar):
                return self.variable(spell(root), SCALAR, found.domain)
        variable = self.variable(spell(name), found.shape, found.domain)
        self.bindings |= with_root(context, name, {spell(name): variable})
        return variable

    def entries(self, name: Syntax, found: Space, indices: list[Index]) -> Node:
        whole = with_subscript(name, EMPTY)
        lengths: list[Size] = [index.size for index in indices]
        if found.shape.is_scalar and len(indices) <= 2:
            shape = Shape(*[*lengths, SCALAR.rows][:2])
            root = square_root_of(whole) if found.domain is not Domain.REAL else None
            return Entry(self.variable(spell(root or whole), shape, found.domain), *indices)
        if len(indices) > 1 or not found.shape.is_column:
            raise Unreadable("Only scalars and columns can be declared with an index.")
        # The vectors x_i are the rows of X, as in every text on regression.
        shape, title = Shape(lengths[0], found.shape.rows), spell(capitalised(whole))
        matrix = self.scope.find(title)
        if not isinstance(matrix, Node) or matrix.shape != shape:
            is_new = matrix is None
            matrix = self.scope.variable(title, shape, found.domain, self.random)
            if is_new:
                self.bindings[title] = matrix
                self.scope.implied.add(matrix)
        elif matrix.random != self.random:
            raise Unreadable(f"${spell(name)}$ and ${title}$ must both be fixed, or both random.")
        row = Transpose(Entry(matrix, indices[0], Whole()))
        self.bindings[spell(scripted(scripts(name)[0], HOLE, scripts(name)[2]))] = Family(
            indices[0], row
        )
        return row

    def variable(self, name: str, shape: Shape, domain: Domain) -> Variable:
        """A model's variable, a size or an implied matrix stays, if it is declared alike again."""
        known = self.scope.find(name)
        if isinstance(known, Variable) and known.data[1:4] == (shape, domain, self.random):
            is_size = domain is Domain.NATURAL and self.scope.is_local(name)
            if is_size or known in self.scope.implied:
                self.bindings[name] = known
                return known
        variable = self.bindings[name] = self.scope.variable(name, shape, domain, self.random)
        return variable
