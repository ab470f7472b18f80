"""Chains of relations together with the ranges and conditions written beside them."""

from dataclasses import dataclass, field

from olsproof.language.nodes import Variable
from olsproof.read.formulas.chains import Chain
from olsproof.read.formulas.grammar import parse
from olsproof.read.formulas.lexemes import Lexeme
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.names import USUAL_INDICES, letter
from olsproof.read.formulas.scope import Scope
from olsproof.read.formulas.sums import COMPARISONS, Guard
from olsproof.read.formulas.syntax import DOTS, EMPTY, ONE, Syntax, is_bracket, split
from olsproof.read.formulas.vocabulary import QUANTIFIERS

_BOUNDS = (r"\neq", "<", ">", r"\leq", r"\geq", r"\succ", r"\succeq")


@dataclass
class Qualifiers:
    ranges: list[tuple[str, Syntax, Syntax]] = field(default_factory=list)  # index, first, last
    guards: list[Guard] = field(default_factory=list)
    members: list[tuple[Syntax, Syntax]] = field(default_factory=list)  # for all z in a space
    conditions: list[Chain] = field(default_factory=list)  # if, for, when


@dataclass(eq=False)
class Clause:
    chain: Chain
    qualifiers: Qualifiers = field(default_factory=Qualifiers)
    beside: list[Lexeme] = field(default_factory=list)  # the text of the qualifiers


def clauses(chains: list[Chain], scope: Scope, stated: bool = False) -> list[Clause]:
    """A qualifier speaks of the relations since the last qualifier of its row."""
    found: list[Clause] = []
    served: list[Clause] = []
    waiting: list[Chain] = []  # qualifiers that come before their relation
    for chain in chains:
        before = found[-1].chain if found else None
        is_bound = not stated and before is not None and _bounds(chain, before, scope)
        if not is_bound and not _qualifies(chain, before, chains, scope):
            found.append(Clause(chain))
            served = []
            for earlier in waiting:
                _attach(earlier, found[-1], scope)
            waiting = []
        elif not found or (chain.row != found[-1].chain.row and _leads(chain, chains)):
            waiting.append(chain)
        else:
            row = found[-1].chain.row
            bare = (x for x in found[-50:] if x.chain.row == row and x.qualifiers == Qualifiers())
            served = served or list(bare) or found[-1:]
            for clause in served:
                _attach(chain, clause, scope)
    return found + [Clause(chain) for chain in waiting]


def _leads(chain: Chain, chains: list[Chain]) -> bool:
    following = chains[chains.index(chain) + 1 :][:1]
    return any(x.row == chain.row and x.signs and not x.is_range for x in following)


def _qualifies(chain: Chain, before: Chain | None, chains: list[Chain], scope: Scope) -> bool:
    if chain.arrow:
        return False
    if _about_indices(chain, scope):
        return True
    return chain.is_conditional and (before is not None or _leads(chain, chains))


def _bounds(chain: Chain, before: Chain, scope: Scope) -> bool:
    is_beside = before.row == chain.row and "and" not in chain.words and not chain.arrow
    return is_beside and _is_bound(chain, scope) and not _is_bound(before, scope)


def _is_bound(chain: Chain, scope: Scope) -> bool:
    """Whether it is like `x \\neq 0` or `0 < a < 1`, which beside a formula is a condition."""
    signs = [sign.text for sign in chain.signs]
    subject = chain.sides[len(signs) == 2]
    if len(subject) != 1 or not isinstance(scope.find(subject[0].text), Variable):
        return False
    if signs == [r"\neq"] or _is_interval(chain):
        return True
    ends = [x for side in chain.sides if side is not subject for x in side]
    are_plain = all(x.kind in ("num", "sign") or scope.is_size(x.text) for x in ends)
    return len(signs) in (1, 2) and set(signs) <= set(_BOUNDS) and are_plain


def _is_interval(chain: Chain) -> bool:
    return _is_membership(chain) and [x.text for x in chain.sides[1][:1]] in (["("], ["["])


def _about_indices(chain: Chain, scope: Scope) -> bool:
    """Whether it holds nothing but indices, sizes and numbers, as `i \\neq j` does."""
    found = [x for side in chain.sides for x in side]
    plain = ("sym", "num", "sep", "prime", "sign", "open", "close")
    if chain.is_range and any(x.text == DOTS.text for x in found):
        found = [*chain.sides[0], *(x for x in chain.sides[1] if x.kind != "script")]  # up to n_1
    if any(x.kind not in plain and x.text != DOTS.text for x in found):
        return False
    if chain.is_range and len(chain.sides[1]) == 1:  # `MX = 0` and `b = 0` only start like one
        name = "".join(x.text for x in chain.sides[0])
        return name in USUAL_INDICES and scope.find(name) is None
    if chain.is_range or (any(x.text == DOTS.text for x in found) and _is_membership(chain)):
        return all(x.kind in ("sym", "sep", "prime") for x in chain.sides[0])
    symbols = [x.text for x in found if x.kind == "sym"]
    unknown = [name for name in symbols if scope.find(name) is None]
    sizes = all(scope.is_size(name) for name in symbols if name not in unknown)
    if not unknown or not sizes or not USUAL_INDICES.issuperset(unknown):
        return False
    return len(unknown) > 1 or (bool(chain.lead) and (chain.is_conditional or not _defines(chain)))


def _defines(chain: Chain) -> bool:
    """`k = p + 1` names a size, but `i = n` picks an entry."""
    return [x.text for x in chain.signs] == ["="] and chain.sides[0][0].text not in "ij"


def _is_membership(chain: Chain) -> bool:
    return [sign.text for sign in chain.signs] == [r"\in"]


def _attach(chain: Chain, clause: Clause, scope: Scope) -> None:
    try:
        _add(chain, clause.qualifiers, scope)
    except Unreadable as error:
        clause.chain.obstacle = str(error)
    if clause.chain.row == chain.row:
        clause.beside += (x for side in chain.sides for x in side)
    clause.chain.obstacle = clause.chain.obstacle or chain.obstacle
    clause.chain.doubt = clause.chain.doubt or chain.doubt
    for remarks in chain.remarks.values():
        for remark in remarks:
            clause.chain.remark(remark)


def _add(chain: Chain, qualifiers: Qualifiers, scope: Scope) -> None:
    trees = [parse(side) for side in chain.sides]
    signs = [sign.text for sign in chain.signs]
    if not signs:
        if not QUANTIFIERS & set(chain.words) and not _about_indices(chain, scope):
            raise Unreadable("The condition beside this formula cannot be read.")
    elif not _about_indices(chain, scope):
        if _is_membership(chain) and not _is_interval(chain):
            qualifiers.members += [(name, trees[1]) for name in split(trees[0], ",")]
        else:
            qualifiers.conditions.append(chain)
    elif chain.is_range or _is_membership(chain):
        values = split(trees[1].parts[0] if is_bracket(trees[1]) else trees[1], ",")
        qualifiers.ranges += [(letter(x), *_ends(values)) for x in split(trees[0], ",")]
    elif not COMPARISONS.keys() >= set(signs):
        raise Unreadable("The condition on the indices cannot be read.")
    else:
        _add_guards(trees, signs, qualifiers)


def _ends(values: list[Syntax]) -> tuple[Syntax, Syntax]:
    numbers = [int(x.text) for x in values if x.text.isdigit()]
    head = numbers[: values.index(DOTS)] if DOTS in values else numbers
    counts = bool(head) and head == list(range(head[0], head[0] + len(head)))
    if not counts or (DOTS not in values and len(head) < len(values)):
        raise Unreadable(r"This range cannot be read. Write it as `i = 1, \ldots, n`.")
    return values[0], EMPTY if values[-1] == DOTS else values[-1]


def _add_guards(trees: list[Syntax], signs: list[str], qualifiers: Qualifiers) -> None:
    if len(trees) > 2 and trees[0] == ONE and signs[0] == signs[-1] == r"\leq":
        names = [letter(x) for tree in trees[1:-1] for x in split(tree, ",")]
        if all(names):
            qualifiers.ranges += [(name, ONE, trees[-1]) for name in names]
            trees, signs = trees[1:-1], signs[1:-1]
    for k, sign in enumerate(signs):
        pairs = ((a, b) for a in split(trees[k], ",") for b in split(trees[k + 1], ","))
        qualifiers.guards += [(COMPARISONS[sign], a, b) for a, b in pairs]
