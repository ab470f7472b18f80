"""Split a product into its operands: names, calls, and operators with what they cover."""

import re
from collections.abc import Sequence
from functools import partial

from olsproof.language.algebra import Times, Transpose, product
from olsproof.language.nodes import Node
from olsproof.read.formulas import calls, densities, derivatives, functions, optima, sums
from olsproof.read.formulas.context import Context
from olsproof.read.formulas.entries import member, subscript_of, with_scripts
from olsproof.read.formulas.fitting import FREE, Hint, Part, multiplied
from olsproof.read.formulas.limits import Unreadable, two_readings
from olsproof.read.formulas.names import as_name, declared, is_label, joined, undeclared
from olsproof.read.formulas.powers import is_flip, raised, through
from olsproof.read.formulas.syntax import (
    EMPTY,
    ONE,
    TWO,
    Syntax,
    factors,
    is_bracket,
    scripted,
    scripts,
    spell,
    split,
    term,
)

_TIMES = (r"\cdot", r"\times", "*", "~")
_SUM_OF_SQUARES = re.compile("(SS|MS)[A-Z]|[A-Z]SS")
_LONGEST_WORD = 8
Operand = tuple[Part, int]  # and the place of the next


def read_term(context: Context, written: Sequence[Syntax], hint: Hint) -> Node:
    items = _with_words(context, written)
    bar, where, sups = scripts(items[-1])
    if (bar.kind, bar.text) == ("op", "|") and not sups:
        return derivatives.evaluated(context, term(items[:-1]), where)
    parts: list[Part] = []
    k = 0
    while k < len(items):
        item = items[k]
        if item.kind == "op" and item.text == "/" and parts:
            after = _operand(context, items, k + 1)[1]
            _require_clear_divisor(context, items, k, after)
            fraction = Syntax("frac", "", (term(items[:k]), term(items[k + 1 : after])))
            items, k = [fraction, *items[after:]], 1
            parts = [context.part(fraction)]
            continue
        if item.kind == "op" and item.text in _TIMES and parts:
            k += 1
        elif item == ONE and parts:
            context.doubt(r"$1$ was read as a number. A column of ones is `\mathbf{1}`.")
        elif item.kind == "num" and k and items[k - 1].kind == "num":
            raise Unreadable(rf"Two numbers stand side by side. Write `\cdot` before {item.text}.")
        part, k = _operand(context, items, k)
        parts.append(part)
    node = multiplied(parts, hint)
    return _dot_product(context, items, node) if node.fault and node.fault.node is node else node


def _dot_product(context: Context, items: list[Syntax], ill_shaped: Node) -> Node:
    """A dot between two columns of one length can only be their inner product."""
    dots = [k for k, item in enumerate(items) if item.text == r"\cdot"]
    if len(dots) == 1:
        left, right = (context.alone(term(x)) for x in (items[: dots[0]], items[dots[0] + 1 :]))
        if left.shape == right.shape and left.shape.is_column:
            return Times(Transpose(left), right)
    return ill_shaped


def _require_clear_divisor(context: Context, items: list[Syntax], slash: int, after: int) -> None:
    """`a/bc` has two readings, unless `c` is a matrix and so cannot divide."""
    if after == len(items) or (items[after].kind == "op" and items[after].text in (*_TIMES, "/")):
        return
    rest = context.alone(term(items[after:]))
    if rest.shape.is_scalar:
        top, bottom, tail = (
            spell(term(x)) for x in (items[:slash], items[slash + 1 : after], items[after:])
        )
        raise two_readings(
            rf"\frac{{{top}}}{{{bottom}}} {tail}", rf"\frac{{{top}}}{{{bottom} {tail}}}"
        )


def _with_words(context: Context, items: Sequence[Syntax]) -> list[Syntax]:
    """Join bare letters that spell a declared name or a function, as in `RSS` and `Var(`."""
    found, k = list[Syntax](), 0
    while k < len(items):
        run = k
        while run < len(items) - 1 and items[run].kind == "sym" and len(items[run].text) == 1:
            run += 1
        item, after = items[k], k + 1
        if item.text == r"\Delta" and after < len(items) and declared(context, item) is None:
            following, *rest = _with_words(context, items[after:])
            if name := as_name(term([item, following])):
                return [*found, name, *rest]
        for end in range(min(run, k + _LONGEST_WORD) + 1, k + 1, -1):
            word = joined(items[k:end])
            if word and _is_word(context, word, items[k:end], items[end : end + 1]):
                item, after = word, end
                break
        found.append(item)
        k = after
    return found


def _is_word(
    context: Context, word: Syntax, letters: Sequence[Syntax], following: Sequence[Syntax]
) -> bool:
    text = scripts(word)[0].text
    if context.scope.has_word(text, context.time):
        return True
    if _SUM_OF_SQUARES.fullmatch(text):  # to be reported as one undeclared name
        return declared(context, Syntax("sym", "S")) is None
    is_function = text in functions.BUILT_IN or optima.is_optimum(word)
    if not is_function or not following:
        return False
    return any(declared(context, scripts(letter)[0]) is None for letter in letters)


def _operand(context: Context, items: list[Syntax], k: int) -> Operand:
    if k == len(items):
        raise Unreadable(f"Something is missing after ${spell(items[-1])}$.")
    item, end = items[k], len(items)
    head = scripts(item)[0]
    following = items[k + 1] if k + 1 < end else EMPTY
    if sums.is_iterated(item):
        end = sums.reach(context, items, k)
        return partial(sums.iterated, context, item, items[k + 1 : end]), end
    if optima.is_optimum(item):
        return lambda _: optima.optimum(context, item, term(items[k + 1 :])), end
    if head.text == r"\nabla":
        end = _end_of_derivative(context, items, k)
        return lambda _: derivatives.gradient(context, item, term(items[k + 1 : end])), end
    may_differentiate = item.kind == "frac" or head.text in (r"\partial", r"\mathrm{d}", "d")
    if may_differentiate and (found := _derivative(context, items, k)):
        return found
    if following != EMPTY and head.kind in ("sym", "word", "accent"):
        if found := _call(context, item, following, k):
            return found
        if name := functions.built_in(context, head, scripts(following)[0]):
            return _function(context, name, items, k)
    if _is_operator(item):
        raise Unreadable(f"${spell(head)}$ is not read at this place in a formula.")
    return context.part(item), k + 1


def _is_operator(item: Syntax) -> bool:
    return scripts(item)[0].kind == "op"


def _end_of_derivative(context: Context, items: list[Syntax], k: int) -> int:
    """An operator covers the rest of its product, or a call or bracket that another one follows."""
    for at in range(k + 2, len(items)):
        item = items[at]
        is_next = scripts(item)[0].text == r"\nabla" or derivatives.is_derivative(context, item)
        if is_next and (items[at - 1].text in _TIMES or items[at - 1].kind == "group"):
            return at - (items[at - 1].text in _TIMES)
    is_call = k + 2 < len(items) and calls.function(context, items[k + 1]) is not None
    return k + 3 if is_call and items[k + 2].kind == "group" else len(items)


def _derivative(context: Context, items: list[Syntax], k: int) -> Operand | None:
    end = k + 1
    if derivatives.is_derivative(context, items[k]):
        top, bottom = map(factors, items[k].parts)
    elif derivatives.is_differential(context, items[k]):
        slash = next((at for at in range(k, len(items) - 2) if items[at].text == "/"), None)
        if slash is None or scripts(items[slash + 1])[0] != scripts(items[k])[0]:
            return None
        end = slash + 1
        while end + 1 < len(items) and items[end] == items[slash + 1]:
            end += 2
        top, bottom = tuple(items[k:slash]), tuple(items[slash + 1 : end])
    else:
        return None
    below, body = derivatives.variables_below(context, top[0], bottom), top[1:]
    if not body:
        start, end = end, _end_of_derivative(context, items, end - 1)
        body = tuple(items[start:end])
    tree = term(_with_words(context, body))
    return lambda _: derivatives.derivative(context, tree, below), end


def _call(context: Context, item: Syntax, following: Syntax, k: int) -> Operand | None:
    bracket, below, outer = scripts(following)
    if not is_bracket(bracket):
        return None
    head, sub, sups = scripts(item)
    name = term([item, bracket])  # as `se(b)` may be
    whole = declared(context, name)
    is_density = densities.is_named(context, item, bracket)
    if whole is None and (is_density or declared(context, item) is None):
        whole = member(context, name, subscript_of(name))
    if is_density and context.local and not calls.function(context, item):
        whole = None  # as a name, it would not follow the arguments of a call
    if whole is not None:
        return lambda _: with_scripts(context, whole, below, outer), k + 2
    defined = calls.function(context, item)
    if defined is not None:
        trees = calls.arguments_of(defined, bracket.parts[0])

        def value(_: Hint) -> Node:
            node = calls.call(context, defined, calls.read_arguments(context, defined, trees))
            return with_scripts(context, node, below, outer)

        return value, k + 2
    if densities.is_normal(item, bracket):
        return lambda _: with_scripts(context, densities.normal(context, name), below, outer), k + 2
    calls.require_product(item, bracket)
    if is_density or calls.looks_like_call(context, item, bracket):
        raise undeclared(name)
    plain = calls.function(context, scripted(head, sub, ())) if sups else None
    if plain is None:
        return None
    if order := derivatives.count_primes(sups):
        content = bracket.parts[0]
        return (
            lambda _: raised(context, derivatives.primed(context, plain, content, order), outer)
        ), k + 2
    if sups == (TWO,) or (len(sups) == 1 and is_flip(sups[0])):
        moved = scripted(bracket, below, (*sups, *outer))
        return _call(context, scripted(head, sub, ()), moved, k)
    raise Unreadable(f"${spell(item)}$ is unclear before an argument. Put the power after it.")


def _function(context: Context, name: str, items: list[Syntax], k: int) -> Operand:
    _, sub, inner = scripts(items[k])
    bracket, below, sups = scripts(items[k + 1])
    end = k + 2
    if is_bracket(bracket):
        content = bracket.parts[0]
        if items[k].text == "V" and not context.alone(split(content, r"\mid")[0]).random:
            raise undeclared(items[k])
        if (end := k + _reach_of_bracket(context, name, items[k:])) > k + 2:
            content, below, sups = term(items[k + 1 : end]), EMPTY, ()
    else:
        end = _end_of_argument(context, name, items, k)
        content, below, sups = term(items[k + 1 : end]), EMPTY, ()
    if any(is_label(sup) for sup in inner) or (
        inner and name in ("log", "exp") and inner != (TWO,)
    ):
        raise Unreadable(f"${spell(items[k])}$ is not read.")

    def value(hint: Hint) -> Node:
        asked = through((*inner, *sups), hint) if below == EMPTY else FREE
        node = functions.applied(context, name, sub, content, asked)
        return with_scripts(context, raised(context, node, inner), below, sups)

    return value, end


def _reach_of_bracket(context: Context, name: str, items: list[Syntax]) -> int:
    """How many items a call takes. Some write `E(a - b)^2` and `E(a - b)(c - d)` for one mean."""
    bracket, _, sups = scripts(items[1])
    powers = [sup for sup in sups if not is_flip(sup)]
    is_sum = name == "E" and bracket.text == "(" and bracket.parts[0].kind == "sum"
    twin = is_sum and len(items) > 2 and scripts(items[2])[0].text == "("
    end = 2 + (twin and context.alone(items[2]).random)
    if end == 2 and not powers:
        return end
    first = scripted(Syntax("group", "[", (term([items[0], bracket]),)), EMPTY, sups)
    outside = spell(term([first, *items[2:end]]))
    inside = f"{spell(items[0])}[{spell(term(items[1:end]))}]"
    if end > 2:
        context.guess(inside, outside)
    elif is_sum or (name == "exp" and sups != (TWO,) and bracket.text == "["):
        context.guess(outside, inside)
    elif {"log": True, "exp": sups != (TWO,), "tr": powers[0].kind == "sum"}.get(name):
        raise two_readings(outside, inside)
    return end


def _end_of_argument(context: Context, name: str, items: list[Syntax], k: int) -> int:
    """Without brackets, as in `\\log 2 \\pi`, it ends at a sign or at the next function."""
    first = end = _operand(context, items, k + 1)[1]
    while end < len(items) and items[end].kind != "op" and not sums.is_iterated(items[end]):
        following = scripts(items[end + 1])[0] if end + 1 < len(items) else EMPTY
        if functions.built_in(context, scripts(items[end])[0], following):
            break
        end = _operand(context, items, end)[1]
    takes_all = name in ("tr", "rank", "E", "Var") or items[k + 1].kind == "num"
    if name == "det" and end > first:
        takes_all = not product(*(context.alone(x) for x in items[k + 1 : first])).shape.is_square
    divided = end < len(items) and items[end].text == "/" and name in ("log", "exp")
    if (end > first and not takes_all) or divided:
        head, rest = spell(items[k]), items[first : len(items) if divided else end]
        argument = spell(term(items[k + 1 : first]))
        tail = spell(term(rest))
        raise two_readings(f"{head}({argument}) {tail}", f"{head}({argument} {tail})")
    return end
