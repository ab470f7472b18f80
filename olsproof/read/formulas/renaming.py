"""`rename p \\to k`: other letters for the statements of a model."""

from olsproof.read.formulas.grammar import parse
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.names import as_name
from olsproof.read.formulas.rows import chains
from olsproof.read.formulas.syntax import EMPTY, Syntax, scripted, scripts, walk
from olsproof.read.source import Formula

Renames = dict[Syntax, Syntax]


def renames_in(formula: Formula) -> Renames:
    found: Renames = {}
    for chain in chains(formula):
        names = [_target(parse(side)) if side else None for side in chain.sides]
        if [sign.text for sign in chain.signs] != [r"\to"] or not (names[0] and names[1]):
            found = {}
            break
        found[names[0]] = names[1]
    if not found:
        raise Unreadable(r"Write the old and the new letter, as in `rename p \to k`.")
    return found


def _target(tree: Syntax) -> Syntax | None:
    """A name, or a size such as `p + 1`."""
    return Syntax("group", "(", (tree,)) if tree.kind == "sum" else as_name(tree)


def renamed(tree: Syntax, renames: Renames) -> Syntax:
    """A new letter carries over to the decorated ones: `\\hat\\beta_0` follows `\\beta_0`."""
    base, sub, sups = scripts(tree)
    core = base.parts[0] if base.kind == "accent" else base
    for name, rest in ((scripted(core, sub, ()), EMPTY), (core, sub)):
        if name in renames:
            letter, own, marks = scripts(renames[name])
            letter = base._replace(parts=(letter,)) if base.kind == "accent" else letter
            if tree != name and scripted(base, sub, ()) in renames:
                letter, own, marks = scripts(renames[scripted(base, sub, ())])
            later = [renamed(sup, renames) for sup in sups]
            return scripted(
                letter, renamed(rest, renames) if own == EMPTY else own, [*marks, *later]
            )
    if tree in renames:
        return renames[tree]
    return tree._replace(parts=tuple(renamed(part, renames) for part in tree.parts))


def is_displaced(left: Syntax, renames: Renames) -> bool:
    """Whether a model's definition uses a letter that has been given to something else."""
    taken = [new for new in renames.values() if new not in renames]
    base = scripts(left)[0]
    return renamed(left, renames) == left and any(x in taken for x in (left, *walk(base)))
