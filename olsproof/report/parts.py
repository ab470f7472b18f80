"""One section or result of a checked derivation, with all that it rests on."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from olsproof.language.algebra import Named, Written
from olsproof.language.derivation import (
    Block,
    Derivation,
    Display,
    Heading,
    InputError,
    Position,
    Problem,
    Statement,
)
from olsproof.language.latex import latex
from olsproof.language.nodes import Node, merged
from olsproof.report.messages import plain
from olsproof.report.wording import abbreviations_in, declared
from olsproof.verdicts import FileReport


def slug(text: str) -> str:
    """A heading as a label, in ASCII. Letters of other scripts become their numbers."""
    spelled = unicodedata.normalize("NFKD", plain(text).lower())
    words = re.findall(r"[^\W_]+", "".join(c for c in spelled if not unicodedata.combining(c)))
    return "".join(c if c.isascii() else f"u{ord(c):x}" for c in "-".join(words))


def display_labels(derivation: Derivation) -> dict[Display, str]:
    """The author's own, or the section and the place in it: edits elsewhere change neither."""
    labels: dict[Display, str] = {}
    counts: dict[str, int] = {}
    section = ""
    for block in derivation.blocks:
        if isinstance(block, Heading):
            section = slug(block.text)
        elif isinstance(block, Display):
            own = re.sub(r"[^A-Za-z0-9:.]+", "-", block.label or "").strip("-")
            stem = own or section or "display"
            counts[stem] = number = counts.get(stem, 0) + 1
            labels[block] = own if own and number == 1 else f"{stem}:{number}"
    return labels


def part_of(file: FileReport, part: str) -> FileReport:
    """The report on one part, which starts with the earlier statements that its steps use."""
    derivation = file.derivation
    start, end = _bounds(derivation, part)
    inside = replace(derivation, blocks=derivation.blocks[start:end])
    title = isinstance(inside.blocks[0], Heading)
    setting = _setting(inside, derivation.blocks[:start])
    blocks = (*inside.blocks[:title], *setting, *inside.blocks[title:])
    steps, displays = set(inside.steps), set(inside.displays)
    return FileReport(
        replace(derivation, blocks=blocks),
        tuple(result for result in file.results if result.step in steps),
        tuple(display for display in file.unmet if display in displays),
    )


def _bounds(derivation: Derivation, part: str) -> tuple[int, int]:
    blocks, labels = derivation.blocks, display_labels(derivation)
    for place, block in enumerate(blocks):
        if isinstance(block, Display) and part in (block.label, labels[block]):
            return place, place + 1
    headings = {place: block for place, block in enumerate(blocks) if isinstance(block, Heading)}
    matches = [place for place, heading in headings.items() if slug(heading.text) == slug(part)]
    if len(matches) == 1:
        start, level = matches[0], headings[matches[0]].level
        ends = (place for place, h in headings.items() if place > start and h.level <= level)
        return start, next(ends, len(blocks))
    if matches:
        message = f"{len(matches)} sections are called `{part}`; name a display's label instead"
    else:
        names = [slug(heading.text) for heading in headings.values()]
        names += [display.label for display in labels if display.label]
        choices = ", ".join(f"`{name}`" for name in names or labels.values())
        message = f"no section or label is called `{part}`" + f"; choose from {choices}" * bool(
            choices
        )
    raise InputError(Problem(Position(derivation.path, 0), message))


def defined_name(statement: Statement) -> Named | None:
    """The name that a `define` introduces."""
    if statement.keyword != "define" or not statement.relations:
        return None
    return next(iter(abbreviations_in([statement.relations[0].lhs])), None)


def letters(name: Named) -> str:
    """What all uses of a name share, though each argument or index makes a new node of it."""
    return name.name.rpartition("_")[0] if isinstance(name, Written) else name.name


def nodes_of(derivation: Derivation) -> tuple[Node, ...]:
    """What the steps say, and what they assume."""
    steps = derivation.steps
    assumed = merged({id(step.assumptions): step.assumptions for step in steps}.values())
    return (*(step.relation for step in steps if step.relation), *assumed)


def _setting(inside: Derivation, earlier: Sequence[Block]) -> list[Statement]:
    """Read from the steps themselves, since not every earlier statement is still in force."""
    position, nodes = inside.blocks[0].position, nodes_of(inside)
    stated = [relation for statement in inside.statements for relation in statement.relations]
    stated += [step.relation for step in inside.steps if step.role == "statement" and step.relation]
    variables = merged(node.variables for node in nodes)
    sizes = merged(size.variables for variable in variables for size in variable.shape)
    setting = [
        Statement(position, "random" if random else "let", text)
        for text, random in declared(
            sorted(merged([variables], without=sizes), key=lambda v: v.random)
        )
    ]
    used = abbreviations_in(nodes)
    own = [name for name in map(defined_name, inside.statements) if name]
    definitions = [(defined_name(s), s) for s in earlier if isinstance(s, Statement)]
    needed = set()
    for use in merged([used], without=own):
        same = [s for name, s in definitions if name is use] or [
            s for name, s in definitions if name and letters(name) == letters(use)
        ]
        needed.update(same[-1:])
    setting += [replace(s, displayed=False) for _, s in definitions if s in needed]
    assumed = merged((step.assumptions for step in inside.steps), without=stated)
    return setting + [Statement(position, "assume", latex(r), (r,)) for r in assumed]
