"""What a theory must know of its formulas before it starts: their blocks and conditionings."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from olsproof.language.algebra import Blocks
from olsproof.language.nodes import Node, merged
from olsproof.language.probability import Conditional, Moment
from olsproof.language.shapes import Size
from olsproof.prove.probability.dependence import conditioning
from olsproof.prove.scalars.field import Sources
from olsproof.prove.work import Stuck


class Features(NamedTuple):
    partitions: tuple[tuple[Size, ...], ...] = ()
    conditionings: tuple[Sources, ...] = ()
    moments: bool = False


def combined(parts: list[Features]) -> Features:
    return Features(
        merged(part.partitions for part in parts),
        merged(part.conditionings for part in parts),
        any(part.moments for part in parts),
    )


@lru_cache(maxsize=1 << 15)
def features(node: Node) -> Features:
    parts = [found for found in map(features, node.args) if any(found)]
    if isinstance(node, Blocks):
        parts.append(
            Features(tuple(sizes for sizes in (node.heights, node.widths) if len(sizes) > 1))
        )
    if isinstance(node, Moment | Conditional):
        parts.append(Features(moments=True))
        with suppress(Stuck):
            if given := conditioning(node.given):
                parts.append(Features(conditionings=(given,)))
    return combined(parts) if parts else Features()
