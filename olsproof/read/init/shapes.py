"""Guess the shapes of undeclared symbols, by making the sizes in products and sums agree."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import count, pairwise

from olsproof.read.formulas.syntax import Syntax, factors, is_bracket, scripts, spell, split
from olsproof.read.init.survey import Survey, is_constant, is_transposed, letters, terms

Axis = Hashable  # a size in LaTeX, or a number that stands for an unknown one
Axes = tuple[Axis, Axis]
_SCALAR = ("1", "1")
_TO_SCALAR = ("tr", "trace", "det", "rank", "log", "ln", "exp", "Corr")


def _has_two_capitals(tree: Syntax) -> bool:
    """Numbers are seldom written so, and `AB = BA` must not pass by a guess."""
    capitals = [part for part in factors(tree) if letters(part.text).lstrip("\\")[:1].isupper()]
    return len(capitals) > 1


class Shapes:
    def __init__(self, survey: Survey, known: Mapping[str, tuple[str, str]]) -> None:
        self._survey, self._unknown = survey, count()
        self._same: dict[Axis, Axis] = {}
        self._axes: dict[str, Axes] = dict(known)
        used = {letters(tree.text) for tree in survey.trees} | {
            size for shape in known.values() for size in shape
        }
        self._spare = (
            letter for letter in ("qmrkdsl" if known else "npqmrkd") if letter not in used
        )
        self._by_looks()
        # What one relation shows can settle a symbol in an earlier one.
        for mention in survey.mentions * 2:
            if mention.sign == "=":
                self._alike([mention.left, *terms(mention.right)])
            else:
                self._of(mention.left)

    def sizes(self, name: str) -> list[str]:
        """None for a scalar, one for a vector and two for a matrix."""
        sizes = []
        for axis in self._axes.get(name, _SCALAR):
            if not isinstance(self._find(axis), str):
                self._join(axis, next(self._spare, "n"))
            sizes.append(str(self._find(axis)))
        return [] if tuple(sizes) == _SCALAR else sizes[:1] if sizes[1] == "1" else sizes

    def is_size(self, name: str) -> bool:
        return any(self._find(axis) == name for axes in self._axes.values() for axis in axes)

    def _by_looks(self) -> None:
        survey = self._survey
        has_vectors = any(map(is_transposed, survey.trees))
        has_matrices = has_vectors or any(
            _has_two_capitals(tree) and not survey.name(tree) for tree in survey.trees
        )
        below = (tree.parts[-1] for tree in survey.trees if tree.kind in ("frac", "root"))
        divisors = {survey.symbol(tree) for tree in below if not survey.indices(tree)}
        for tree in sorted(survey.trees, key=lambda tree: -len(survey.indices(tree))):
            name = survey.symbol(tree)
            if name is None or name in self._axes or name in divisors:
                continue
            letter = letters(name).split("_")[0].split("\\")[-1]
            if indices := survey.indices(tree):
                rows, columns, *_ = [*map(self._range, indices), "1"]
                self._axes[name] = (rows, columns)
            elif is_constant(name):
                continue
            elif letter[:1].isupper() and name in survey.random:
                self._axes[name] = (next(self._unknown), "1") if has_vectors else _SCALAR
            elif has_matrices and letter[:1].isupper() and "mathrm" not in name:
                self._axes[name] = (next(self._unknown), next(self._unknown))
            elif is_transposed(tree) or "mathbf" in name or "boldsymbol" in name:
                self._axes[name] = (next(self._unknown), "1")

    def _range(self, index: str) -> Axis:
        last = self._survey.ranges.get(index)
        return spell(last) if last else (index,)

    def _find(self, axis: Axis) -> Axis:
        while axis in self._same:
            axis = self._same[axis]
        return axis

    def _join(self, first: Axis, second: Axis) -> None:
        """Two sizes that are known stay apart: the first evidence counts."""
        first, second = sorted(map(self._find, (first, second)), key=lambda a: isinstance(a, str))
        if first != second and not isinstance(first, str):
            self._same[first] = second

    def _is_scalar(self, axes: Axes) -> bool:
        return tuple(map(self._find, axes)) == _SCALAR

    def _alike(self, trees: list[Syntax]) -> Axes | None:
        found = [axes for tree in trees if (axes := self._of(tree))]
        for one, other in pairwise(found):
            self._join(one[0], other[0])
            self._join(one[1], other[1])
        if found and not self._is_scalar(found[0]):
            for name in filter(None, map(self._survey.symbol, trees)):
                if not is_constant(name) and "_0" not in name:  # an intercept stays a number
                    self._axes.setdefault(name, found[0])
        return found[0] if found else None

    def _of(self, tree: Syntax) -> Axes | None:
        """None if the formula could have any shape."""
        base, sub, powers = scripts(tree)
        name = self._survey.symbol(tree) or self._survey.name(tree)
        if (self._survey.indices(tree) and name) or (name or "").startswith(r"\bar"):
            return _SCALAR
        if is_constant(base.text) and sub.kind == "sym":
            axes: Axes | None = (sub.text, sub.text if letters(base.text) == "I" else "1")
        elif name:
            axes = self._axes.get(name)
        elif tree.kind == "sum":
            return self._alike(terms(tree))
        elif tree.kind == "term":
            return self._product(tree)
        elif is_bracket(base) or base.text in ("{", r"\underbrace"):
            axes = self._of(split(base.parts[0], r"\mid", ",")[0])
        else:
            for part in tree.parts:
                self._of(part)
            return _SCALAR if base.text in ("|", r"\|") else None
        if axes and len(powers) > is_transposed(tree) + sum(p.text == "*" for p in powers):
            self._join(*axes)
        return (axes[1], axes[0]) if axes and is_transposed(tree) else axes

    def _product(self, tree: Syntax) -> Axes | None:
        result: Axes | None = None
        for factor, axes in self._factors(tree):
            name = self._survey.symbol(factor)
            is_wide = result is not None and self._find(result[1]) != "1"
            if result and is_wide and not axes and name and factor is tree.parts[-1]:
                axes = (
                    self._axes.setdefault(name, (result[1], "1")) if not is_constant(name) else None
                )
            if axes and (result is None or self._is_scalar(result)):
                result = axes
            elif axes and result and not self._is_scalar(axes):
                self._join(result[1], axes[0])
                result = (result[0], axes[1])
        return result

    def _factors(self, tree: Syntax) -> Iterator[tuple[Syntax, Axes | None]]:
        """An operator and its bracket count as one."""
        operator = ""
        for factor, following in pairwise([*factors(tree), tree]):
            word = letters(scripts(factor)[0].text)
            if (factor.kind == "word" or word == "E") and is_bracket(scripts(following)[0]):
                operator = word
                continue
            axes = self._of(factor)
            if operator in _TO_SCALAR:
                if axes and operator != "rank":
                    self._join(*axes)
                axes = _SCALAR
            elif operator and operator != "E":
                is_variance = operator.lower() == "var" and axes is not None
                axes = (axes[0], axes[0]) if axes and is_variance else None
            operator = ""
            yield factor, axes
