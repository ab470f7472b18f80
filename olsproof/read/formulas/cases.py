"""A right side that goes by cases, such as a variance if `i = j` and 0 otherwise."""

from olsproof.language.relations import Sign
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.sums import COMPARISONS, Guard
from olsproof.read.formulas.syntax import EMPTY, Syntax, split
from olsproof.read.formulas.vocabulary import CASES

_PAIRS = {Sign.EQ: Sign.NE, Sign.LT: Sign.GE, Sign.GT: Sign.LE}
_OPPOSITES = _PAIRS | {second: first for first, second in _PAIRS.items()}


def cases(tree: Syntax) -> list[tuple[Syntax, list[Guard]]]:
    """Each value with the guards under which it is claimed."""
    if tree.kind != "group" or tree.text != CASES:
        return [(tree, [])]
    found: list[tuple[Syntax, list[Guard]]] = []
    for row in split(tree.parts[0], r"\\"):
        match [cell for cell in split(row, "&", ",") if cell != EMPTY]:
            case []:
                continue
            case [value, Syntax("word", "otherwise" | "else")]:
                earlier = (guard for _, guards in found for guard in guards)
                found.append((value, [(_OPPOSITES[sign], a, b) for sign, a, b in earlier]))
                break
            case [value, Syntax("list", _, (left, sign, right))] if sign.text in COMPARISONS:
                found.append((value, [(COMPARISONS[sign.text], left, right)]))
            case _:
                raise Unreadable("Each case needs a value and one comparison of indices.")
    return found or [(EMPTY, [])]
