"""Put statements in force, and let a document override those of its model."""

from collections.abc import Sequence
from dataclasses import replace

from olsproof.language.derivation import Position, Step
from olsproof.language.nodes import Domain, Node, Variable, merged
from olsproof.language.relations import Relation
from olsproof.read import library
from olsproof.read.formulas.definitions import Bindings, head_of
from olsproof.read.formulas.lexemes import Lexeme
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.scope import Lost, Scope, function_name, key
from olsproof.read.formulas.sentences import Sentence, SentenceReader
from olsproof.read.formulas.superseding import Model
from olsproof.read.formulas.syntax import Syntax, spell, split

_Stated = tuple[Sentence, tuple[str, ...], tuple[Relation, ...]]  # with its names and assumptions


class Statements:
    def __init__(self) -> None:
        self.scope = Scope()
        self._model: list[_Stated] = []
        self._model_names: Bindings = {}
        self._latest: Bindings = {}  # what the statement before has bound
        self._built_in: set[Relation] = set()  # assumed by a built-in model, now or earlier
        self._replacing: set[Relation] = set()  # those that have replaced one of them
        self._outer: list[tuple[list[_Stated], Bindings]] = []

    def is_imported(self, name: str) -> bool:
        meaning = self.scope.exact(name)
        return meaning is not None and self._model_names.get(key(name)) is meaning

    def _is_own(self, name: str) -> bool:
        return self.scope.exact(name) is not None and not self.is_imported(name)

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
        try:
            bindings, assumed, shown = SentenceReader(self.scope, self._latest).read(sentence)
        except Unreadable as error:
            name = spell(sentence.trees[0])
            is_equation = sentence.keyword == "assume" and [x.text for x in sentence.signs] == ["="]
            if is_equation and not error.undeclared and self.is_imported(self.scope.spelling(name)):
                advice = f"To give the model's ${name}$ other sizes, `define` it, and them."
                raise Unreadable(f"{error} {advice}") from None
            raise
        overridden = []
        for name, meaning in bindings.items():
            variant = self.scope.spelling(name)
            if self.is_imported(variant) and self.scope.exact(variant) is not meaning:
                overridden.append(variant)
                self.scope.bind(variant, meaning)
        self._enact(sentence, bindings, assumed)
        self._latest = bindings
        if overridden:
            self._restate_model(set(overridden), sentence)
        if self._built_in and (assumed or overridden):
            # A model's assumption may come, or come back, after the one that replaces it.
            is_model = bool(overridden) or library.holds(sentence.position.path)
            in_force = self.scope.facts.assumptions if is_model else ()
            earlier = (x for x in in_force if x in self._replacing or x not in self._built_in)
            self._supersede((*earlier, *assumed), sentence.position)
        return shown

    def _enact(self, sentence: Sentence, bindings: Bindings, assumed: tuple[Relation, ...]) -> None:
        for name, meaning in bindings.items():
            self.scope.bind(name, meaning)
        self.scope.assume(assumed)
        if sentence.imported:
            self._model.append((sentence, tuple(map(key, bindings)), assumed))
            self._model_names |= {key(name): meaning for name, meaning in bindings.items()}
            self.scope.implied.update(x for x in bindings.values() if isinstance(x, Variable))
            if library.holds(sentence.position.path):
                self._built_in.update(assumed)

    def _supersede(self, relations: tuple[Relation, ...], position: Position) -> None:
        facts = self.scope.facts
        model = Model([x for x in facts.assumptions if x not in relations], self._built_in)
        self._built_in.update(filter(model.is_restated_by, relations))
        if (change := model.changed_by(relations)).rests:
            self._built_in.update(*change.rests.values())
            self._replacing.update(relations)
            self.scope.facts = replace(facts, assumptions=change.applied(facts.assumptions))
            if not change.is_exact:
                reason = (
                    f"It may rest on more of the model than the assumption at {position} leaves."
                )
                self.scope.doubt((x for x in model.known if x.random), reason)

    def under_its_premises(self, step: Step) -> Step:
        """For one step, a premise replaces what an assumption would."""
        premises = (*step.premises, *step.antecedents)
        if not (premises and self._built_in):
            return step
        change = Model(step.assumptions, self._built_in).changed_by(premises)
        if not change.rests:
            return step
        doubt = step.doubt or "Its premise sets aside part of the model. State it with `assume`."
        return replace(step, assumptions=change.applied(step.assumptions), doubt=doubt)

    def _restate_model(self, overridden: set[str], cause: Sentence) -> None:
        """The model's assumptions and definitions follow a name that has a new meaning."""
        scope, model = self.scope, self._model
        stale = {relation for _, _, assumed in model for relation in assumed}
        kept = tuple(x for x in scope.facts.assumptions if x not in stale)
        places = {sentence.position for sentence, _, _ in model}
        doubts = tuple(doubt for doubt in scope.facts.doubts if doubt.source not in places)
        scope.facts = replace(scope.facts, assumptions=kept, doubts=doubts)
        self._model = []
        for sentence, names, assumed in model:
            if sentence is cause or sentence.keyword in ("let", "random"):
                self._model.append((sentence, names, assumed))
                scope.assume(assumed)
            elif overridden.isdisjoint(names) and not any(map(self._is_own, names)):
                try:
                    self._enact(
                        sentence, *SentenceReader(self.scope, self._latest).read(sentence)[:2]
                    )
                except Unreadable:  # it may fit again once the next name is replaced
                    self._model.append((sentence, names, assumed))
                    for name in names:
                        scope.bind(name, None)
                    if not names:
                        self._lose_facts(sentence.position, merged(x.variables for x in assumed))

    def begin(self) -> None:
        self.scope.begin()
        self._outer.append((list(self._model), dict(self._model_names)))

    def end(self) -> None:
        self.scope.end()
        self._model, self._model_names = self._outer.pop()

    def _lose_facts(self, position: Position, variables: Sequence[Variable]) -> None:
        others = [x for x in variables if x.domain is not Domain.NATURAL]
        reason = f"It may rest on the assumption at {position}, which was not read."
        self.scope.doubt(others or variables, reason, position)

    def lose(self, position: Position, keyword: str, found: list[Lexeme], left: Syntax) -> None:
        """Keep later steps from being judged without a statement that could not be read."""
        scope = self.scope
        if keyword == "assume":
            self._lose_facts(position, scope.variables_spelled_with(x.text for x in found))
            return
        for item in split(left, ","):
            if head := head_of(item):
                name = spell(head[0])
                if head[1]:
                    scope.bind(function_name(name), Lost(position.line))
                if not head[1] or (keyword != "define" and scope.find(name) is None):
                    scope.bind(name, Lost(position.line))
