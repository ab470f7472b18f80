"""What one statement binds and assumes."""

from dataclasses import dataclass, replace
from itertools import pairwise

from olsproof.language.derivation import Position
from olsproof.language.nodes import Domain
from olsproof.language.phrases import fault_phrase
from olsproof.language.relations import Relation
from olsproof.read.formulas import dots
from olsproof.read.formulas.claims import new_context, relate
from olsproof.read.formulas.clauses import Qualifiers
from olsproof.read.formulas.declarations import Declaration
from olsproof.read.formulas.definitions import Bindings, define
from olsproof.read.formulas.entries import pieces
from olsproof.read.formulas.lexemes import Lexeme
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.names import declared, index_letter
from olsproof.read.formulas.scope import Scope
from olsproof.read.formulas.spaces import Space, is_space
from olsproof.read.formulas.syntax import DOTS, EMPTY, Syntax, replaced, scripts, spell, split

_DOMAINS = {">": Domain.POSITIVE, r"\geq": Domain.NONNEGATIVE}
_EQUALS = ("=", ":=", "=:")
_EXAMPLES = {
    "let": r"let X \in \mathbb{R}^{n \times p}",
    "random": r"random u \in \mathbb{R}^n",
    "assume": "assume E[u] = 0",
    "define": "define e = y - X b",
}


@dataclass(frozen=True, eq=False)
class Sentence:
    """A statement's keyword and one chain of relations, parsed."""

    position: Position
    keyword: str
    trees: tuple[Syntax, ...]
    signs: tuple[Lexeme, ...]
    qualifiers: Qualifiers
    imported: bool = False
    implicit: bool = False


@dataclass(frozen=True)
class SentenceReader:
    scope: Scope
    latest: Bindings  # what the statement before has bound

    def read(
        self, sentence: Sentence
    ) -> tuple[Bindings, tuple[Relation, ...], tuple[Relation, ...]]:
        """Its names, what it assumes, and what it shows."""
        trees, signs = sentence.trees, [sign.text for sign in sentence.signs]
        if not signs:
            raise Unreadable(
                f"A statement needs a relation, as in `{_EXAMPLES[sentence.keyword]}`."
            )
        if sentence.qualifiers.conditions:
            raise Unreadable("A statement with a condition is not read. Use `begin` and `end`.")
        if sentence.keyword == "define" or (sentence.keyword == "let" and signs[0] in _EQUALS):
            if len(signs) > 1 or signs[0] not in _EQUALS:
                raise Unreadable(f"A definition is one equation, as in `{_EXAMPLES['define']}`.")
            left, right = trees[::-1] if signs[0] == "=:" else trees
            bindings, shown = define(
                self.scope, left, right, sentence.qualifiers, sentence.implicit
            )
            return bindings, (), shown
        if sentence.keyword == "assume" and not (signs == [r"\in"] and is_space(trees[1])):
            assumed = self._assumed(sentence)
            return {}, assumed, assumed
        declaration = Declaration(self.scope, sentence.keyword == "random", sentence.qualifiers)
        if signs == [r"\in"]:
            declaration.declare_in(*trees)
        elif not self._is_assumption(sentence) and len(signs) == 1 and _is_sign_of(sentence):
            declaration.declare(trees[0], Space(domain=_DOMAINS[signs[0]]))
        else:
            return self._declared_by_relation(sentence, declaration)
        assumed = tuple(declaration.relations)
        return declaration.bindings, assumed, assumed

    def _is_assumption(self, sentence: Sentence) -> bool:
        """Whether `let w_i > 0` or `let n > 0` speaks of something declared already."""
        context = new_context(self.scope, (), Qualifiers())
        base, sub, _ = scripts(split(sentence.trees[0], ",")[0])
        known = declared(context, base)
        if known is None or (sentence.qualifiers.ranges and known.shape.is_scalar):
            return False
        if sub == EMPTY:
            return self.scope.is_size(spell(base)) or spell(base) in self.latest
        return not known.shape.is_scalar and bool(index_letter(context, pieces(sub)[0]))

    def _declared_by_relation(
        self, sentence: Sentence, declaration: Declaration
    ) -> tuple[Bindings, tuple[Relation, ...], tuple[Relation, ...]]:
        """`let 0 < \\rho < 1` declares a scalar, and assumes the rest."""
        subject = sentence.trees[len(sentence.trees) // 2 if len(sentence.trees) > 2 else 0]
        if sentence.signs[0].text in (r"\succ", r"\succeq", r"\sim") or self._is_known(subject):
            assumed = self._assumed(sentence)
            return {}, assumed, assumed
        declaration.declare(subject, Space())
        for name, meaning in declaration.bindings.items():
            self.scope.bind(name, meaning)
        assumed = self._assumed(sentence)
        return declaration.bindings, assumed, assumed

    def _is_known(self, subject: Syntax) -> bool:
        first = split(subject, ",")[0]
        names = (first, scripts(first)[0]) if scripts(first)[1].kind == "sym" else (first,)
        return any(self.scope.find(spell(name)) is not None for name in names)

    def _assumed(self, sentence: Sentence) -> tuple[Relation, ...]:
        found: list[Relation] = []
        for sign in sentence.signs:
            if "perp" in sign.text and len(sentence.signs) > 1:
                raise Unreadable(r"State one independence at a time, as in `(u, v) \perp w`.")
        if DOTS in sentence.trees and all(sign.text == "=" for sign in sentence.signs):
            sentence = _without_dots(sentence)
        for sign, (left, right) in zip(sentence.signs, pairwise(sentence.trees), strict=True):
            several = split(left, ",")
            if DOTS in several or any(x.kind == "list" for x in several) or sign.note:
                several = [left]
            for one in several:
                context = new_context(self.scope, [one, right], sentence.qualifiers)
                found += relate(context, sign, one, right, sentence.qualifiers).relations
        for relation in found:
            if relation.fault:
                raise Unreadable(f"This has no meaning, since {fault_phrase(relation.fault)}.")
        return tuple(found)


def _without_dots(sentence: Sentence) -> Sentence:
    r"""`\mu_1 = \cdots = \mu_k` says that every member equals the value beside it, or the first."""
    run = dots.run(sentence.trees)
    others = (*run.before, *run.after) or (replaced(run.member, run.counter, run.first),)
    ranges = [*sentence.qualifiers.ranges, (run.counter.text, run.first, run.last)]
    return replace(
        sentence,
        trees=(run.member, *others),
        signs=sentence.signs[: len(others)],
        qualifiers=replace(sentence.qualifiers, ranges=ranges),
    )


def _is_sign_of(sentence: Sentence) -> bool:
    return sentence.signs[0].text in _DOMAINS and sentence.trees[1].text == "0"
