"""Carry an edit over to the author's own text.

The formula is printed before and after the edit, and the difference is merged into what the author
wrote. That is a guess, so the caller reads the result again before it trusts it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from olsproof.explain.atoms import Atom, Row, atoms_of

Patch = tuple[int, int, str]  # the start and end of a stretch, and its new text
_COMMAND_AT_END = re.compile(r"\\[A-Za-z]+$")


def _matches(first: Sequence[str], second: Sequence[str]) -> Iterator[tuple[str, range, range]]:
    for tag, a, b, c, d in SequenceMatcher(None, first, second, autojunk=False).get_opcodes():
        yield tag, range(a, b), range(c, d)


def _aligned(printed: Row, written: Row) -> dict[int, Atom]:
    """The written atom that each printed one stands for, where that can be told."""
    keys = ([atom.key for atom in row.atoms] for row in (printed, written))
    pairs = (zip(a, b, strict=True) for _, a, b in _matches(*keys) if len(a) == len(b))
    return {k: written.atoms[j] for pair in pairs for k, j in pair}


def _alike(first: Atom, second: Atom) -> bool:
    return bool(first.rows) and first.key == second.key


def _patched(text: str, patches: Sequence[Patch]) -> str:
    for start, end, new in reversed(patches):
        before, after = text[:start], text[end:]
        if not new and before[-1:] in " ({" and after[:1] == " ":
            after = after[1:]
        elif not new and after[:1] in ")}":
            before = before.rstrip(" ")
        text = _joined(before, _joined(new, after))
    return text


def _joined(first: str, second: str) -> str:
    return first + " " * bool(_COMMAND_AT_END.search(first) and second[:1].isalpha()) + second


class Notation:
    """How the author spells what olsproof prints."""

    def __init__(self, printed_and_written: Sequence[tuple[str, str]]) -> None:
        self.spellings: dict[str, str] = {}
        for printed, written in printed_and_written:
            self._learn(atoms_of(printed), atoms_of(written), printed, written)

    def _learn(self, printed: Row, written: Row, source: str, text: str) -> None:
        for k, atom in _aligned(printed, written).items():
            ours = printed.atoms[k]
            if _alike(ours, atom):
                for rows in zip(ours.rows, atom.rows, strict=True):
                    self._learn(*rows, source, text)
            if ours.key == atom.key or not (ours.rows or atom.rows):
                self.spellings.setdefault(
                    source[ours.start : ours.end], text[atom.start : atom.end]
                )

    def spelled(self, printed: str) -> str:
        return _patched(printed, list(self._respellings(atoms_of(printed).atoms, printed)))

    def _respellings(self, atoms: Sequence[Atom], printed: str) -> Iterator[Patch]:
        for atom in atoms:
            if spelling := self.spellings.get(printed[atom.start : atom.end]):
                yield atom.start, atom.end, spelling
            else:
                for row in atom.rows:
                    yield from self._respellings(row.atoms, printed)

    def merged(self, old: str, new: str, written: str) -> str:
        """`written` with the change that turns `old` into `new`."""
        rows = atoms_of(old), atoms_of(new), atoms_of(written)
        return _patched(written, list(self._patches(*rows, new))).strip()

    def _patches(self, old: Row, new: Row, written: Row, text: str) -> Iterator[Patch]:
        if not written.atoms or not new.atoms or old.signatures == new.signatures:
            return
        theirs = _aligned(old, written)
        changes = [c for c in _matches(old.signatures, new.signatures) if c[0] != "equal"]
        start, end = written.atoms[0].start, written.atoms[-1].end
        anchors = (k for _, gone, _ in changes for k in _anchors(gone))
        if written.bare or any(k not in theirs for k in anchors):
            whole = self.spelled(text[new.atoms[0].start : new.atoms[-1].end])
            yield start, end, f"{{{whole}}}" if written.bare and len(whole) > 1 else whole
            return
        for _, gone, come in changes:
            if len(gone) == len(come) and all(
                _alike(old.atoms[k], new.atoms[j]) and _alike(old.atoms[k], theirs[k])
                for k, j in zip(gone, come, strict=True)
            ):
                for k, j in zip(gone, come, strict=True):
                    for rows in zip(
                        old.atoms[k].rows, new.atoms[j].rows, theirs[k].rows, strict=True
                    ):
                        yield from self._patches(*rows, text)
            elif not come:
                yield theirs[gone[0]].start, theirs[gone[-1]].end, ""
            elif gone:
                words = self.spelled(text[new.atoms[come[0]].start : new.atoms[come[-1]].end])
                yield theirs[gone[0]].start, theirs[gone[-1]].end, words
            elif gone.start:
                at = theirs[gone.start - 1].end
                yield (
                    at,
                    at,
                    self.spelled(text[new.atoms[come[0] - 1].end : new.atoms[come[-1]].end]),
                )
            else:
                yield (
                    start,
                    start,
                    self.spelled(text[new.atoms[0].start : new.atoms[come.stop].start]),
                )


def _anchors(gone: range) -> tuple[int, ...]:
    """The printed atoms that must be found in the written text, to place a change."""
    if gone:
        return gone[0], gone[-1]
    return (gone.start - 1,) if gone.start else ()
