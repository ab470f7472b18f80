"""Turn a display into steps: one for each relation sign."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from olsproof.language.derivation import Position, Problem, Role, Statement, Step
from olsproof.language.relations import Relation
from olsproof.read.formulas import claims, densities
from olsproof.read.formulas.arrows import connected
from olsproof.read.formulas.calls import looks_like_call
from olsproof.read.formulas.chains import Chain
from olsproof.read.formulas.clauses import Clause, Qualifiers, clauses
from olsproof.read.formulas.definitions import IllShaped, head_of, inverted_name
from olsproof.read.formulas.functions import BUILT_IN
from olsproof.read.formulas.grammar import parse
from olsproof.read.formulas.lexemes import Lexeme
from olsproof.read.formulas.limits import Undeclared, Unreadable
from olsproof.read.formulas.names import declared
from olsproof.read.formulas.overrides import is_own_definition, require_general
from olsproof.read.formulas.remarks import means_independent
from olsproof.read.formulas.rows import chains
from olsproof.read.formulas.scope import Facts
from olsproof.read.formulas.sentences import Sentence
from olsproof.read.formulas.sides import drop_model, is_hypothesis, with_each_sign
from olsproof.read.formulas.spaces import is_space, space
from olsproof.read.formulas.statements import Statements
from olsproof.read.formulas.syntax import Syntax, factors, scripts, spell, split
from olsproof.read.formulas.text import Text
from olsproof.read.source import Formula

_NO_RELATION = "There is no relation sign here, and so no claim."
_HYPOTHESIS = "A hypothesis to be tested is no claim."


class Ending(NamedTuple):
    """How a display ended, for one that goes on from there with a sign or an arrow."""

    side: list[Lexeme]
    text: Text
    steps: list[Step]


def problem_at(position: Position, error: Unreadable) -> Problem:
    return Problem(position, str(error), error.undeclared)


def remark_of(chain: Chain, k: int) -> str:
    note = chain.signs[k].note if chain.signs else ""
    notes = [] if note in ("", "!", "?") or means_independent(note) else [note]
    return "; ".join([*notes, *chain.remarks.get(k, ())])


class DisplayReader:
    """Reads one display of claims. `defined` gathers the names that it defines on the way."""

    def __init__(self, statements: Statements, formula: Formula, before: Ending | None) -> None:
        self.statements, self.scope = statements, statements.scope
        self.formula, self.text = formula, Text(formula)
        self.defined: list[Statement] = []
        self.before = before
        self.ending: Ending | None = None
        self.has_arrow = False

    def steps(self) -> list[Step]:
        found = clauses(chains(self.formula), self.scope)
        self.has_arrow = any(clause.chain.arrow for clause in found)
        sides = [side for clause in found for side in clause.chain.sides]
        is_lone = len(sides) == len(found) and all(x.kind != "bad" for y in sides for x in y)
        if is_lone or is_hypothesis(sides[0]):
            if found and is_lone:
                self.ending = Ending(sides[-1], self.text, [])
            latex = (
                self.text.latex([x for side in sides for x in side]) or self.formula.text.strip()
            )
            position = self.formula.locate(sides[0][0].start if sides else 0)
            return [
                Step(
                    position,
                    latex,
                    None,
                    role=Role.SKIPPED,
                    notes=(_NO_RELATION if is_lone else _HYPOTHESIS,),
                )
            ]
        for clause in found:
            drop_model(clause.chain)
        # What follows "where" is defined before the formula that uses it is read.
        explained = [x for x in found if {"where", "with"} & set(x.chain.words)]
        rows = {clause.chain.row for clause in explained}
        first = found.index(explained[0]) if explained else len(found)
        early = [x for x in found[first:] if x.chain.row in rows and self.is_definition(x)]
        read = {clause: self.chain_steps(clause) for clause in early}
        for clause in found:
            if clause not in read:
                read[clause] = self.chain_steps(clause)
        for clause in found[-2::-1] if self.defined else ():  # a name may be defined after its use
            if all(step.problem and step.problem.undeclared for step in read[clause]):
                read[clause] = self.chain_steps(clause)
        earlier = self.before.steps if self.before else []
        steps = connected([(clause.chain, read[clause]) for clause in found], earlier)
        steps = list(map(self.statements.under_its_premises, steps))
        self.note_attempts(clause for clause in found if read[clause][0].problem)
        last = found[-1].chain
        if last.sides[-1] and all(sign.text != r"\sim" for sign in last.signs):
            self.ending = Ending(last.sides[-1], self.text, steps[-len(read[found[-1]]) :])
        return steps

    def note_attempts(self, failed: Iterable[Clause]) -> None:
        names = {spell(parse(x.chain.sides[0])) for x in failed if self.is_definition(x)}
        facts = self.scope.facts
        if not names <= facts.attempted:
            self.scope.facts = replace(facts, attempted=facts.attempted | names)

    def is_definition(self, clause: Clause) -> bool:
        chain = clause.chain
        try:
            return bool(chain.signs) and self.defines(chain.signs[0], parse(chain.sides[0]), clause)
        except Unreadable:
            return False

    def chain_steps(self, clause: Clause) -> list[Step]:
        chain = clause.chain
        if not chain.signs:
            position = self.formula.locate(chain.sides[0][0].start)
            message = next((x.text for x in chain.sides[0] if x.kind == "bad"), _NO_RELATION)
            latex = self.text.latex(chain.sides[0])
            heads = message == _NO_RELATION and not chain.lead  # so it is no rest of a side
            role, problem = Role.SKIPPED if heads else Role.CLAIM, Problem(position, message)
            return [
                Step(position, latex, None, role=role, problem=problem, notes=(message,) * heads)
            ]
        steps: list[Step] = []
        subject = None  # the left side of the last `\sim`
        for k, sign in enumerate(chain.signs):
            if subject is not None and sign.text in ("=", r"\sim"):
                steps += self.sign_steps(clause, k, subject, sign._replace(text=r"\sim"))
            else:
                steps += self.sign_steps(clause, k, k, sign)
                subject = k if sign.text == r"\sim" else None
        self.define_further_on(clause, steps)
        return steps

    def define_further_on(self, clause: Clause, steps: list[Step]) -> None:
        """In `L(b) = \\log p(y) = ...`, the first side that can be read defines the new name."""
        chain = clause.chain
        if not steps[0].problem or chain.obstacle or not self.is_definition(clause):
            return
        for sign, side, step in zip(chain.signs, chain.sides[1:], steps, strict=False):
            if sign.text != "=" or sign.note == "!":
                return
            latex = f"{self.text.latex(chain.sides[0])} = {self.text.latex(side)}"
            make = partial(Step, position=step.position, latex=latex)
            with suppress(Unreadable):
                self.definition(make, clause, sign, parse(chain.sides[0]), parse(side))
                return

    def sign_steps(self, clause: Clause, k: int, at: int, sign: Lexeme) -> list[Step]:
        chain, text = clause.chain, self.text
        left, right, written = chain.sides[at], chain.sides[k + 1], chain.signs[k]
        latex = [text.latex(part) for part in (left, [written], right)]
        sides = (text.side(left), text.side(right)) if left and right else None
        if goes_on := not left and not k and self.before:
            left, latex[0] = goes_on.side, goes_on.text.latex(goes_on.side)
        make = partial(
            Step,
            position=self.formula.locate(sign.start),
            latex=" ".join(filter(None, latex)),
            continues=k > 0,
            remark=remark_of(chain, k),
            sides=sides,
            assumptions=self.scope.facts.assumptions,
            role=Role.PREMISE if sign.note == "!" else Role.CLAIM,
        )
        try:
            if chain.obstacle:
                raise Unreadable(chain.obstacle)
            if not left or not right:
                raise Unreadable("This sign lacks a side. Write both in the same display.")
            choices = with_each_sign(left, sign, right)
            return [
                x for a, b in choices for x in self.read(make, clause, sign, parse(a), parse(b))
            ]
        except Unreadable as error:
            return [make(relation=None, problem=problem_at(make.keywords["position"], error))]

    def read(
        self, make: "partial[Step]", clause: Clause, sign: Lexeme, left: Syntax, right: Syntax
    ) -> list[Step]:
        scope, qualifiers = self.scope, clause.qualifiers
        if sign.text == r"\in" and is_space(right):
            self.require_member(left, right, qualifiers)
            return [make(relation=None, role=Role.STATEMENT)]
        moment = scope.time, scope.facts
        guesses: list[str] = []
        try:
            if sign.text in (":=", "=:") and self.overrides(right if sign.text == "=:" else left):
                return [self.definition(make, clause, sign, left, right)]
            context = claims.new_context(scope, [left, right], qualifiers)
            context.guesses = guesses
            reading = claims.relate(context, sign, left, right, qualifiers)
        except Undeclared:
            name = right if sign.text == "=:" else left
            if (make.keywords["continues"] or not make.keywords["sides"]) and sign.text != "=:":
                raise
            if not self.defines(sign, name, clause):
                raise
            return [self.definition(make, clause, sign, left, right)]
        if sign.text == "=" and len(reading.relations) == 1 and head_of(left):
            require_general(self.statements, reading.relations[0], right)
            stands_alone = not (make.keywords["continues"] or self.has_arrow)
            if stands_alone and is_own_definition(self.statements, *reading.relations):
                return [self.definition(make, clause, sign, left, right)]
        doubts = (
            clause.chain.doubt,
            *guesses,
            claims.standing_doubt(scope.facts, reading.relations),
        )
        premises = tuple(
            x for chain in qualifiers.conditions for x in self.condition(chain, clause)
        )
        reread = partial(self.reread, sign, qualifiers, moment)
        return [
            make(
                relation=relation,
                doubt=next(filter(None, doubts), ""),
                notes=reading.notes,
                premises=premises,
                reread=reread if len(reading.relations) == 1 else None,
            )
            for relation in reading.relations
        ]

    def condition(self, chain: Chain, clause: Clause) -> list[Relation]:
        """What follows "if" is a premise of this one relation."""
        found: list[Relation] = []
        trees = [parse(side) for side in chain.sides]
        bare = replace(clause.qualifiers, guards=[])
        for sign, sides in zip(chain.signs, pairwise(trees), strict=True):
            context = claims.new_context(self.scope, sides, bare)
            found += claims.relate(context, sign, *sides, bare).relations
        if any(relation.fault or relation.indices for relation in found):
            raise Unreadable("Its condition cannot be read. State it with `assume`.")
        return found

    def require_member(self, left: Syntax, right: Syntax, qualifiers: Qualifiers) -> None:
        """A display may repeat a shape that is known, but `check` takes no declaration from it."""
        for name in split(left, ","):
            context = claims.new_context(self.scope, [left], qualifiers)
            try:
                shape = context.settled(partial(context.read, name)).shape
            except Undeclared as error:
                line = rf"let {spell(name)} \in {spell(right)}"
                raise Undeclared({spell(name): line}) if head_of(name) else error from None
            if shape != space(context, right).shape:
                raise Unreadable(f"By the statements in force, ${spell(name)}$ is ${shape}$.")

    def overrides(self, name: Syntax) -> bool:
        return self.statements.is_imported(self.scope.spelling(spell(name)))

    def defines(self, sign: Lexeme, left: Syntax, clause: Clause) -> bool:
        """Whether the whole left side is a new name."""
        left = inverted_name(left) or left
        head = head_of(left)
        if head is None or sign.text not in ("=", ":=", "=:") or sign.note == "!":
            return False
        name, parameters = head
        context = claims.new_context(self.scope, [left], clause.qualifiers)
        items = factors(left)[: -1 if parameters else None]
        if parameters and scripts(name)[0].text in BUILT_IN:
            return False
        if parameters and looks_like_call(context, name, factors(left)[-1]):
            return True
        if parameters and densities.is_named(context, name, factors(left)[-1]):
            name, parameters = left, []
        if len(items) > 1 and scripts(name)[0].kind != "accent":
            word = scripts(name)[0].text
            known = [declared(context, Syntax("sym", letter)) is not None for letter in word]
            is_word = len(word) > 2 or word in ("SS", "MS", "se", "SE", "df")
            if not is_word or sum(known) > (
                len(word) > 2 and (word.isupper() or word[1:].islower())
            ):
                return False
        try:
            context.settled(partial(context.read, name if parameters else left))
        except Undeclared:
            return True
        return False

    def definition(
        self, make: "partial[Step]", clause: Clause, sign: Lexeme, left: Syntax, right: Syntax
    ) -> Step:
        if clause.chain.doubt:
            raise Unreadable(clause.chain.doubt)
        position, latex = make.keywords["position"], make.keywords["latex"]
        sentence = Sentence(position, "define", (left, right), (sign,), clause.qualifiers)
        try:
            relations = self.statements.state(replace(sentence, implicit=True))
        except IllShaped as error:
            self.statements.lose(position, "define", [], right if sign.text == "=:" else left)
            return make(relation=error.relation)
        self.defined.append(Statement(position, "define", latex, relations, True, implicit=True))
        if (name := spell(left)) in self.scope.facts.attempted and relations:
            # It was meant as a claim about the first definition, and may be the slip itself.
            reason = (
                f"An earlier equation for ${name}$ could not be read, so a later one defines it."
            )
            self.scope.doubt([relations[0].lhs], reason)
            return make(relation=None, problem=Problem(position, reason))
        return make(relation=next(iter(relations), None), role=Role.STATEMENT)

    def reread(
        self, sign: Lexeme, qualifiers: Qualifiers, moment: tuple[int, Facts], left: str, right: str
    ) -> Relation | None:
        try:
            sides = self.text.tree(left), self.text.tree(right)
            context = claims.new_context(self.scope, sides, qualifiers, moment)
            return claims.relate(context, sign, *sides, qualifiers).relations[0]
        except Unreadable:
            return None
