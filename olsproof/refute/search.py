"""Try a relation on instances that satisfy the statements, and shrink the one that it fails on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple

from flint import ctx

from olsproof.language.algebra import Negative, Plus
from olsproof.language.calculus import Derivative
from olsproof.language.nodes import Node, Variable, Zeros
from olsproof.language.relations import LOEWNER, ORDERS, STRICT, Relation, Sign
from olsproof.refute import truth
from olsproof.refute.comparison import Finding, Truth
from olsproof.refute.counterexamples import counterexample
from olsproof.refute.draws import shrink
from olsproof.refute.evidence import Evidence
from olsproof.refute.groups import Accepted, Theme, from_tape
from olsproof.refute.recipes import RECIPES
from olsproof.refute.scalars import PRECISION
from olsproof.refute.scope import Scope, scope_of
from olsproof.refute.sizes import Sizes, equal_pairs, is_size

_MOST_UNKNOWN = 24  # instances on which the goal has no value
_MOST_MISSES = 3  # failures to build an instance at the same sizes, or for the same wish
_MOST_EFFORT = 320  # attempts to build instances, in one run
_SHRINKS = 14  # instances built while shrinking
_SMALL_TRIALS = 16  # instances in a closer look among the smallest
_GUESS_TRIALS = 28  # instances on which a guessed inequality must hold
_NO_INSTANCE = "no instance was found that satisfies the statements"
_SHAPES = ("staged", "three-point", "normal", "skewed", "symmetric")

_GENERIC = Theme(0), Theme(1, shape="three-point")
# Where generic values leave a root, a logarithm or an inverse undefined.
_KINDER = tuple(
    Theme(seed, style, _SHAPES[seed % 3])
    for seed, style in enumerate(
        ("definite", "fraction", "plain", "spectral", "mixed", "negative", "large", "mixed"), 2
    )
)
_SINGULAR = tuple(Theme(k, style) for k, style in enumerate(("oblique", "deficient") * 2, 300))
_TINY = tuple(
    Theme(seed, "plain", shape, 2, seed < 12)
    for seed, shape in enumerate(("staged", "normal", "three-point", "normal"), 10)
)
_SPECIAL = tuple(
    Theme(seed, style, _SHAPES[seed % 5], 1 + seed % 3, False)
    for seed, style in enumerate([*RECIPES, *["mixed", "plain", "scaled", "mixed"] * 6], 20)
)


class Trial(NamedTuple):
    sizes: Sizes
    theme: Theme
    wish: Relation | None = None  # a further equation, which steers towards the edge of the claim


@dataclass
class _Search:
    goal: Relation
    scope: Scope
    patience: int = _MOST_MISSES
    agreeing: list[Accepted] = field(default_factory=list)
    undefined: list[Accepted] = field(default_factory=list)
    failure: tuple[Trial, Accepted, Finding] | None = None
    obstacle: str = _NO_INSTANCE
    unknown: int = 0
    doubted: bool = False  # it failed, but on an instance that is not certain

    def run(self, trials: Iterable[Trial], enough: int = 1 << 30) -> None:
        misses: Counter[Relation | Sizes] = Counter()
        effort = 0
        rest = iter(trials)
        while not self.failure and len(self.agreeing) < enough and self.unknown <= _MOST_UNKNOWN:
            trial = next(rest, None)
            if trial is None:
                return
            if misses[trial.wish or trial.sizes] >= self.patience or effort > _MOST_EFFORT:
                continue
            accepted = self.scope.instance(*trial)
            if accepted:
                self._note(trial, accepted, truth.claim(self.goal, accepted.root))
            else:
                misses[trial.wish or trial.sizes] += 2 if trial.wish else 1
            if not self.failure:
                effort += (1 + 2 * accepted.attempt if accepted else 12) * self._weight(trial.sizes)

    def _weight(self, sizes: Sizes) -> int:
        """Work grows with the square of the longest side."""
        named = dict(zip(self.scope.sizer.variables, sizes, strict=True))
        variables = (*self.goal.variables, *self.scope.own.variables)
        return (
            1 + max((side.at(named) for v in variables for side in v.shape), default=1) ** 2 // 80
        )

    def _note(self, trial: Trial, accepted: Accepted, finding: Finding) -> None:
        if finding.truth >= Truth.LIKELY:
            self.agreeing.append(accepted)
        elif finding.truth is Truth.FALSE and accepted.certain:
            self.failure = trial, accepted, finding
        elif finding.truth is Truth.FALSE:
            self.doubted = True
        elif finding.truth is Truth.UNKNOWN:
            self.unknown += 9 if finding.note.endswith("too large") else 1  # and slow to find out
            self.obstacle = f"it could not be evaluated: {finding.note}"
        else:
            self.undefined.append(accepted)
            if len(self.undefined) == 1 and not self.unknown:
                self.obstacle = f"it exists on none of the instances tried: {finding.note}"

    @property
    def has_held(self) -> bool:
        return bool(self.agreeing and not self.failure and not self.doubted)

    def fallbacks(self) -> Iterator[Trial]:
        sizer = self.scope.sizer
        yield from (Trial(sizes, _GENERIC[0]) for sizes in sizer.generic[1:])
        yield from (Trial(sizes, theme) for theme in _KINDER for sizes in sizer.generic[:2])
        # Distinct sizes first, so that agreement at equal ones means that they had to be equal.
        small = sorted(sizer.small, key=lambda sizes: (-len(set(sizes)), -min(sizes, default=0)))
        yield from (Trial(sizes, t) for t in (_GENERIC[0], _KINDER[0]) for sizes in small)
        yield from (Trial(sizes, _GENERIC[0]) for sizes in sizer.large)
        yield from (Trial(sizes, theme) for sizes in sizer.generic[:1] for theme in _SPECIAL)

    def smallest(self) -> Iterator[Trial]:
        sizes = self.scope.sizer.small
        return (Trial(s, theme) for s in sizes for theme in _TINY[: 4 if len(sizes) < 9 else 2])

    def _usual(self) -> list[Sizes]:
        """Sizes at which the goal has been seen to exist, without the very smallest."""
        sizer = self.scope.sizer
        seen = [tuple(accepted.root.instance.sizes.values()) for accepted in self.agreeing]
        small = [sizes for sizes in sizer.small if sizes in seen] or sizer.small
        return [*small[len(small) > 1 :][:6], *sizer.generic[:2]]

    def special(self) -> Iterator[Trial]:
        sizer, usual = self.scope.sizer, self._usual()
        yield from (Trial(sizes, theme) for sizes in sizer.generic for theme in _GENERIC)
        for turn in range(min(3, len(usual))):
            for k, theme in enumerate(_SPECIAL):
                yield Trial(usual[(k + turn * (len(usual) // 3 or 1)) % len(usual)], theme)

    def extreme(self) -> Iterator[Trial]:
        sizer, usual = self.scope.sizer, self._usual()
        if not sizer.variables:  # a few numbers: try most patterns of signs and zeros
            yield from (
                Trial((), Theme(seed, spread=1 + seed // 200, generic=False))
                for seed in range(100, 240)
            )
        # The other statements must hold at the same sizes, which for matrices takes minutes.
        groups = (self.scope.own, *(group for cluster in self.scope.others for group in cluster))
        stated = (v for group in groups for v in group.variables)
        if all(node.shape.is_scalar for node in (*self.goal.walk(), *stated)):
            yield from (Trial(sizes, theme) for sizes in sizer.huge for theme in _GENERIC)
        for wish in _wishes(self.goal):
            yield from (Trial(s, t, wish) for s in usual[:3] for t in (_TINY[0], _TINY[1]))
        yield from (Trial(sizes, theme) for sizes in sizer.generic[:1] for theme in _KINDER)
        yield from (Trial(sizes, theme) for sizes in usual[1::2] for theme in _SINGULAR)
        spike = Theme(0, "spike", "skewed")
        yield from (Trial(sizes, theme) for sizes in sizer.large for theme in (_TINY[0], spike))

    def evidence(self) -> Evidence:
        if self.failure:
            trial, accepted, finding = self.failure
            accepted, finding = self._shrunk(trial, accepted, finding)
            return Evidence(counterexample=counterexample(self.goal, accepted.root, finding))
        if self.doubted:
            return Evidence(obstacle="it fails on an instance that could not be checked exactly")
        if not self.agreeing:
            return Evidence(obstacle=self.obstacle)
        return Evidence(len(self.agreeing), forced=self._forced())

    def _shrunk(
        self, trial: Trial, accepted: Accepted, finding: Finding
    ) -> tuple[Accepted, Finding]:
        group = self.scope.group(trial.wish)
        instance, best = accepted.root.instance, [(accepted, finding)]

        def fails(built: Accepted | None) -> bool:
            found = truth.claim(self.goal, built.root) if built and built.certain else None
            if built and found and found.truth is Truth.FALSE:
                best.append((built, found))
                return True
            return False

        # A shared instance holds the draws of other steps too, so build this one's own afresh.
        own = instance.draws.blank()
        if fails(group.build(instance.sizes, own, accepted.attempt)):
            theme = Theme(own.seed, own.style, own.shape, own.spread, own.generic)
            replayed = partial(from_tape, group, tuple(instance.sizes.items()), theme)
            shrink(own, lambda tape: fails(replayed(tape, accepted.attempt)), _SHRINKS)
        return best[-1]

    def _forced(self) -> str:
        """Two sizes that were equal wherever the relation existed, but not on all instances."""

        def equal(pair: tuple[Variable, Variable], accepted: Accepted) -> bool:
            sizes = accepted.root.instance.sizes
            return sizes[pair[0]] == sizes[pair[1]]

        for pair in equal_pairs(self.agreeing[0].root.instance.sizes):
            if all(equal(pair, a) for a in self.agreeing) and not all(
                equal(pair, a) for a in self.undefined
            ):
                return f"{pair[0].name} = {pair[1].name}"
        return ""


def _wishes(goal: Relation) -> Iterator[Relation]:
    """An inequality is nearest to failing where its sides meet, or their gap is stationary."""
    if goal.sign in STRICT or goal.sign is Sign.NE:
        yield Relation(Sign.EQ, goal.lhs, goal.rhs, *goal.guards)
    if goal.sign in ORDERS and goal.lhs.shape.is_scalar and not goal.indices:
        gap = Plus(goal.lhs, Negative(goal.rhs))
        fixed = (v for v in goal.variables if not v.random and not is_size(v) and not goal.random)
        for variable in islice(fixed, 4):
            yield Relation(Sign.EQ, Derivative(gap, variable), Zeros(variable.shape))


def _search(goal: Relation, assumptions: tuple[Relation, ...]) -> _Search:
    return _Search(goal, scope_of(tuple(sorted(goal.variables, key=lambda v: v.key)), assumptions))


def _generic_search(goal: Relation, assumptions: tuple[Relation, ...]) -> _Search:
    search = _search(goal, assumptions)
    sizer = search.scope.sizer
    search.run(Trial(sizes, _GENERIC[0]) for sizes in sizer.generic[:1])
    search.run(Trial(sizes, _GENERIC[1]) for sizes in sizer.second)
    search.run(search.fallbacks(), enough=1)
    return search


@ctx.workprec(PRECISION)
def is_consistent(node: Node, assumptions: tuple[Relation, ...]) -> bool:
    """Whether the formula exists on an instance that is certain to satisfy the statements."""
    return _generic_search(Relation(Sign.NE, node, node), assumptions).failure is not None


@ctx.workprec(PRECISION)
def spot_check(goal: Relation, assumptions: tuple[Relation, ...]) -> Evidence:
    """Try the goal on a few generic instances, which all steps under these statements share."""
    search = _generic_search(goal, assumptions)
    if search.failure:
        smaller = _Search(goal, search.scope)
        smaller.run(smaller.smallest())
        search.failure = smaller.failure or search.failure
    return search.evidence()


@ctx.workprec(PRECISION)
def screen(goal: Relation, assumptions: tuple[Relation, ...], deep: bool = False) -> bool:
    """Whether the goal holds on the first shared instance on which it exists.

    With `deep`, it must also hold on the smallest ones.
    """
    if goal.fault:
        return False
    search = _search(goal, assumptions)
    search.patience = 1  # each miss has tried several styles, and most guesses are hopeless
    sizes = search.scope.sizer.generic[:3]
    search.run((Trial(s, t) for t in (*_GENERIC, *_KINDER[:3]) for s in sizes), enough=1)
    if not (search.agreeing or search.undefined or search.unknown):
        search.run(search.smallest(), enough=3)
    if deep:
        search.run(search.smallest(), enough=_SMALL_TRIALS)
    return search.has_held


@ctx.workprec(PRECISION)
def withstands(goal: Relation, assumptions: tuple[Relation, ...]) -> bool:
    """Whether a mere guess is worth a proof. Nothing is shrunk, since nothing will be shown."""
    search = _generic_search(goal, assumptions)
    if goal.sign in (*ORDERS, *LOEWNER):  # a false one holds on many, and fails slowly in a proof
        search.run(search.smallest(), enough=_SMALL_TRIALS)
        search.run(search.special(), enough=_GUESS_TRIALS)
    return search.has_held


@ctx.workprec(PRECISION)
def hunt(goal: Relation, assumptions: tuple[Relation, ...]) -> Evidence:
    """Look for a counterexample among small, degenerate and large instances."""
    search = _search(goal, assumptions)
    for trials in (search.smallest(), search.special(), search.extreme()):
        search.run(trials)
    if search.unknown > len(search.agreeing):  # such agreement is only in degenerate cases
        search.agreeing.clear()
    return search.evidence()
