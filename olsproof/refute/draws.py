"""Small integers for the builders: drawn by Hypothesis, and shrunk by it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from threading import Thread
from zlib import crc32

POOL_SIZE = 4093

Tape = tuple[tuple[str, tuple[int, ...]], ...]  # the integers for each label


@cache
def shared_pool() -> bytes:
    """One run of Hypothesis for the whole process: a run for each step would cost more than it."""
    drawn: list[bytes] = []
    # Hypothesis refuses to run inside a user's own property test, which it knows by the thread.
    thread = Thread(target=_draw_pools, args=(drawn,))
    thread.start()
    thread.join()
    return drawn[-1]


def _draw_pools(drawn: list[bytes]) -> None:
    from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings, strategies

    @seed(0)
    @settings(
        max_examples=2,  # the first is all zeros
        phases=[Phase.generate],
        database=None,
        deadline=None,
        backend="hypothesis",
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    @given(strategies.binary(min_size=POOL_SIZE, max_size=POOL_SIZE))
    def keep(pool: bytes) -> None:
        drawn.append(pool)

    keep()


@dataclass(frozen=True, eq=False)
class Draws:
    """What is drawn depends on its label alone, and not on what was drawn before it."""

    seed: int
    style: str = "plain"  # the recipe that is tried first
    shape: str = "staged"  # of noise whose law is not assumed
    spread: int = 9  # integers lie within this distance of 0
    generic: bool = True  # and are not 0
    pool: bytes = field(default_factory=shared_pool, repr=False)
    tape: dict[str, list[int]] = field(default_factory=dict)  # the integers handed out so far

    def blank(self) -> Draws:
        return replace(self, tape={})

    def _bytes(self, label: str, count: int) -> list[int]:
        start, stride = divmod(crc32(f"{label}|{self.seed}".encode()), 61)
        return [self.pool[(start + k * (stride + 1)) % len(self.pool)] for k in range(count)]

    def pick(self, label: str, count: int) -> int:
        """One of `count` alternatives."""
        return self._bytes(label, 1)[0] % count

    def integers(self, label: str, count: int) -> list[int]:
        if label not in self.tape or len(self.tape[label]) != count:
            # The byte 0 gives the simplest integer, so that shrinking a pool shrinks the instance.
            steps = (
                byte % (2 * self.spread + 1 - self.generic) + self.generic
                for byte in self._bytes(label, count)
            )
            self.tape[label] = [(step + 1) // 2 if step % 2 else -step // 2 for step in steps]
        return self.tape[label]


class _Spent(Exception):
    pass


def shrink(draws: Draws, fails: Callable[[Tape], bool], budget: int) -> None:
    """Offer `fails` simpler integers, at most `budget` times. It keeps the last that it accepts."""
    # The passes of Hypothesis without its engine, which alone costs more than a whole search.
    from hypothesis.internal.conjecture.shrinking import Integer

    tape = {label: list(integers) for label, integers in draws.tape.items()}
    calls = iter(range(budget))

    def accepts(label: str, place: int, side: int, size: int) -> bool:
        value = side * size
        if next(calls, None) is None:
            raise _Spent
        trial = {key: list(integers) for key, integers in tape.items()}
        trial[label][place] = value
        if accepted := fails(tuple((key, tuple(row)) for key, row in trial.items())):
            tape[label][place] = value
        return accepted

    places = [(label, place) for label in tape for place in range(len(tape[label]))]
    # Most of what is drawn for a law is overruled by the assumed moments, so that comes last.
    with suppress(_Spent):
        for label, place in sorted(
            places, key=lambda spot: ("/law" in spot[0], -abs(tape[spot[0]][spot[1]]))
        ):
            value = tape[label][place]
            side = -1 if value < 0 and not accepts(label, place, 1, -value) else 1
            if abs(value) > 1:
                Integer.shrink(abs(value), partial(accepts, label, place, side))  # type: ignore[no-untyped-call]
