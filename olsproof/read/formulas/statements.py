"""Put statements in force, and let a document override those of its model."""

from dataclasses import dataclass, replace
from itertools import pairwise

from olsproof.language.derivation import Position
from olsproof.language.nodes import Domain, Node, Variable
from olsproof.language.relations import Relation
from olsproof.read.formulas.claims import new_context, relate
from olsproof.read.formulas.clauses import Qualifiers
from olsproof.read.formulas.declarations import Declaration
from olsproof.read.formulas.definitions import Bindings, define, head_of
from olsproof.read.formulas.entries import pieces
from olsproof.read.formulas.lexemes import Lexeme
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.names import declared, index_letter
from olsproof.read.formulas.scope import Lost, Scope, function_name, key
from olsproof.read.formulas.spaces import Space, is_space
from olsproof.read.formulas.syntax import DOTS, EMPTY, Syntax, scripts, spell, split

_DOMAINS = {">": Domain.POSITIVE, r"\geq": Domain.NONNEGATIVE}
_EQUALS = ("=", ":=", "=:")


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


_Stated = tuple[Sentence, tuple[str, ...], tuple[Relation, ...]]  # with its names and assumptions


class Statements:
    def __init__(self) -> None:
        self.scope = Scope()
        self._model: list[_Stated] = []
        self._model_names: Bindings = {}
        self._latest: Bindings = {}  # what the statement before has bound
        self._outer: list[tuple[list[_Stated], Bindings]] = []

    def is_imported(self, name: str) -> bool:
        meaning = self.scope.exact(name)
        return meaning is not None and self._model_names.get(key(name)) is meaning

    def origin(self, meaning: Node) -> Position | None:
        """Where a used file gave this meaning, if that is still in force."""
        for sentence, names, _ in self._model:
            given = [self._model_names[name] for name in names]
            sizes = [size for x in given if isinstance(x, Variable) for size in x.variables]
            if meaning in given or meaning in sizes:
                return sentence.position
        return None

    def state(self, sentence: Sentence) -> tuple[Relation, ...]:
        """What it assumes, or for a definition that the name equals its body."""
        bindings, assumed, shown = self._read(sentence)
        replaced = []
        for name, meaning in bindings.items():
            variant = self.scope.spelling(name)
            if self.is_imported(variant) and self.scope.exact(variant) is not meaning:
                replaced.append(variant)
                self.scope.bind(variant, meaning)
        self._enact(sentence, bindings, assumed)
        self._latest = bindings
        if replaced:
            self._restate_model(set(replaced), sentence)
        return shown

    def _enact(self, sentence: Sentence, bindings: Bindings, assumed: tuple[Relation, ...]) -> None:
        for name, meaning in bindings.items():
            self.scope.bind(name, meaning)
        self.scope.assume(assumed)
        if sentence.imported:
            self._model.append((sentence, tuple(map(key, bindings)), assumed))
            self._model_names |= {key(name): meaning for name, meaning in bindings.items()}
            self.scope.implied.update(x for x in bindings.values() if isinstance(x, Variable))

    def _restate_model(self, replaced: set[str], cause: Sentence) -> None:
        """The model's assumptions and definitions follow a name that has a new meaning."""
        scope, model = self.scope, self._model
        stale = {relation for _, _, assumed in model for relation in assumed}
        kept = tuple(x for x in scope.facts.assumptions if x not in stale)
        scope.facts = replace(scope.facts, assumptions=kept)
        self._model = []
        for sentence, names, assumed in model:
            if sentence is cause or sentence.keyword in ("let", "random"):
                self._model.append((sentence, names, assumed))
                scope.assume(assumed)
            elif replaced.isdisjoint(names) and all(map(self.is_imported, names)):
                try:
                    self._enact(sentence, *self._read(sentence)[:2])
                except Unreadable:
                    for name in names:
                        scope.bind(name, None)

    def begin(self) -> None:
        self.scope.begin()
        self._outer.append((list(self._model), dict(self._model_names)))

    def end(self) -> None:
        self.scope.end()
        self._model, self._model_names = self._outer.pop()

    def _read(
        self, sentence: Sentence
    ) -> tuple[Bindings, tuple[Relation, ...], tuple[Relation, ...]]:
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
            return self.scope.is_size(spell(base)) or spell(base) in self._latest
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
        for sign, (left, right) in zip(sentence.signs, pairwise(sentence.trees), strict=True):
            several = split(left, ",")
            if DOTS in several or any(x.kind == "list" for x in several) or sign.note:
                several = [left]
            for one in several:
                context = new_context(self.scope, [one, right], sentence.qualifiers)
                found += relate(context, sign, one, right, sentence.qualifiers).relations
        for relation in found:
            if relation.fault:
                part, rule = relation.fault
                raise Unreadable(f"This has no meaning: in ${part._latex()}$, {rule}.")
        return tuple(found)

    def lose(self, position: Position, keyword: str, found: list[Lexeme], left: Syntax) -> None:
        """Keep later steps from being judged without a statement that could not be read."""
        scope = self.scope
        if keyword == "assume":
            meanings = (scope.find(x.text) for x in found if x.kind == "sym")
            nodes = [meaning for meaning in meanings if isinstance(meaning, Node)]
            variables = [x for node in nodes for x in node.variables]
            if any(x.domain is not Domain.NATURAL for x in variables):
                variables = [x for x in variables if x.domain is not Domain.NATURAL]
            lost = (*scope.facts.lost, (frozenset(variables), position))
            scope.facts = replace(scope.facts, lost=lost)
            return
        for item in split(left, ","):
            if head := head_of(item):
                name = spell(head[0])
                scope.bind(function_name(name) if head[1] else name, Lost(position.line))


_EXAMPLES = {
    "let": r"let X \in \mathbb{R}^{n \times p}",
    "random": r"random u \in \mathbb{R}^n",
    "assume": "assume E[u] = 0",
    "define": "define e = y - X b",
}


def _is_sign_of(sentence: Sentence) -> bool:
    return sentence.signs[0].text in _DOMAINS and sentence.trees[1].text == "0"
