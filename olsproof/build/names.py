"""The variable that each SymPy symbol stands for. In one derivation a name has one meaning."""

import re
from typing import Any

import sympy
from sympy.stats.rv import PSpace, RandomSymbol

from olsproof.build.held import BuildError
from olsproof.language.algebra import Named
from olsproof.language.nodes import Domain, Node, Variable
from olsproof.language.ordinary import ASSUMPTIONS
from olsproof.language.shapes import ONE, SCALAR, Shape, Size


def _facts(**assumptions: bool) -> Any:
    return sympy.Symbol("x", **assumptions).assumptions0


_DOMAINS = [(_facts(), Domain.REAL), *((_facts(**a), d) for d, a in ASSUMPTIONS.items())]
_NATURAL = _facts(**ASSUMPTIONS[Domain.NATURAL])
_PRINTABLE = re.compile(r"(?:[\w\\{}^*',+ -])+")


def latex_name(name: str) -> str:
    """As SymPy prints it, so that `betahat` is a beta with a hat; a word is set upright."""
    if not _PRINTABLE.fullmatch(name) or name.count("{") != name.count("}"):
        raise BuildError(f"{name!r} cannot be printed as a name; use letters or plain LaTeX")
    return re.sub(r"^[A-Za-z]{2,}", r"\\mathrm{\g<0>}", sympy.latex(sympy.Symbol(name)))


class Names:
    def __init__(self) -> None:
        self.meanings: dict[str, Node] = {}  # in order of first use

    def claim(self, name: str, meaning: Node) -> None:
        known = self.meanings.setdefault(name, meaning)
        if known is not meaning:
            raise BuildError(
                f"`{name}` is {_described(meaning)} here, but was {_described(known)} before; "
                "use one symbol for it, or another name. Make a size with "
                "`Symbol(..., integer=True, positive=True)`"
            )

    def is_size(self, symbol: Any) -> bool:
        known = self.meanings.get(latex_name(symbol.name))
        return isinstance(known, Variable) and known.domain is Domain.NATURAL

    def size(self, expression: Any) -> Size:
        """Its symbols are positive integers from now on."""
        size = Size.of(0)
        for term in sympy.Add.make_args(sympy.expand(expression)):
            count, symbol = term.as_coeff_Mul()
            if count.is_Integer and symbol == 1:
                size += Size.of(int(count))
            elif count.is_Integer and type(symbol) is sympy.Symbol:
                size += Size.of(self._variable(symbol, SCALAR, False, Domain.NATURAL)) * int(count)
            else:
                raise BuildError(f"`{expression}` is no size; a size is a sum such as `p + 1`")
        return size

    def shape(self, symbol: Any) -> Shape:
        sides = getattr(symbol, "shape", ())
        if sides is None or len(sides) > 2:
            raise BuildError(
                f"`{symbol}` needs a shape of one or two sizes, "
                f'as in `IndexedBase("{symbol.name}", shape=(n,))`'
            )
        return Shape(*[*map(self.size, sides), ONE, ONE][:2])

    def variable(self, symbol: Any) -> Variable:
        """Of a `Symbol`, `MatrixSymbol` or `IndexedBase`, fixed or random."""
        shape = self.shape(symbol)
        if isinstance(symbol, sympy.IndexedBase):
            if symbol.offset != 0 or symbol.strides is not None:
                raise BuildError(f"`{symbol}` has an offset or strides; leave them out")
            symbol = symbol.label
        random = isinstance(symbol, RandomSymbol)
        if random and type(symbol.pspace) is not PSpace:
            raise BuildError(
                f"`{symbol}` brings a law and independence of its own; make it with "
                f'`random(Symbol("{symbol}"))`, and state its law with `assume`'
            )
        symbol = symbol.symbol if random else symbol
        if isinstance(symbol, sympy.Dummy):
            raise BuildError(f"a Dummy such as `{symbol}` can only be the index of a sum")
        if isinstance(symbol, sympy.MatrixSymbol):
            return self._variable(sympy.Symbol(symbol.name), shape, random, Domain.REAL)
        if shape.is_scalar and not random and self.is_size(symbol):
            return self._variable(symbol, shape, random, Domain.NATURAL)
        for facts, domain in _DOMAINS:
            if symbol.assumptions0 == facts:
                return self._variable(symbol, shape, random, domain)
        raise _unknown_domain(symbol)

    def _variable(self, symbol: Any, shape: Shape, random: bool, domain: Domain) -> Variable:
        if domain is Domain.NATURAL and not symbol.assumptions0.items() <= _NATURAL.items():
            raise _unknown_domain(symbol)
        variable = Variable(latex_name(symbol.name), shape, domain, random)
        self.claim(variable.name, variable)
        return variable


def _unknown_domain(symbol: Any) -> BuildError:
    return BuildError(
        f"the assumptions on `{symbol}` would be lost: a symbol may be real, nonnegative, "
        "positive, or a positive integer; state anything else with `assume`"
    )


def _described(meaning: Node) -> str:
    if isinstance(meaning, Named) or not isinstance(meaning, Variable):
        return "a definition"
    shape = "scalar" if meaning.shape.is_scalar else f"{meaning.shape} matrix"
    kind = "random" if meaning.random else "fixed"
    return f"a {kind} {meaning.domain} {shape}".replace(r"\times", "x")
