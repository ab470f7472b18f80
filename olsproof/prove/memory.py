"""Caches that keep a proof's citations: what a result rested on is cited again at each use."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

if TYPE_CHECKING:
    from olsproof.prove.theory import Theory

Method = TypeVar("Method", bound=Callable[..., Any])


class Part:
    """One branch of mathematics within a theory."""

    def __init__(self, theory: Theory) -> None:
        self.theory = theory
        self.field = theory.field


def remembered(method: Method) -> Method:
    """Cache a method of a part until its theory learns something new."""

    @wraps(method)
    def recall(part: Part, *arguments: Hashable) -> Any:
        theory = part.theory
        key = (method, arguments)
        found = theory.memory.get(key)
        if found is None:
            outer, theory.cited = theory.cited, set()
            try:
                found = theory.memory[key] = method(part, *arguments), theory.cited
            finally:
                theory.cited = outer
        theory.cited |= found[1]
        return found[0]

    return cast("Method", recall)
