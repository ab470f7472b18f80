"""From a document's statements and displays to a derivation."""

import re
from dataclasses import replace

from olsproof.language.derivation import (
    Block,
    Derivation,
    Display,
    Position,
    Problem,
    Role,
    Statement,
    Step,
)
from olsproof.read.directives import KEYWORDS, STATEMENTS
from olsproof.read.formulas.clauses import Clause, clauses
from olsproof.read.formulas.displays import DisplayReader, Ending, problem_at, remark_of
from olsproof.read.formulas.grammar import parse
from olsproof.read.formulas.limits import Unreadable
from olsproof.read.formulas.renaming import Renames, is_displaced, renamed, renames_in
from olsproof.read.formulas.rows import chains
from olsproof.read.formulas.sentences import Sentence
from olsproof.read.formulas.statements import Statements
from olsproof.read.formulas.syntax import EMPTY, spell
from olsproof.read.formulas.text import Text
from olsproof.read.source import Directive, DisplayMath, Formula, InlineMath, Source


def derive(source: Source) -> Derivation:
    """Never raises for bad input: what cannot be read becomes a problem at its place."""
    reader = Deriver()
    for item in source.items:
        if isinstance(item, Directive) and item.keyword == "rename":
            reader.rename(item)
    for item in source.items:
        match item:
            case Problem():
                reader.errors.append(item)
            case Directive():
                reader.directive(item)
            case DisplayMath():
                reader.display(item)
            case InlineMath():
                pass
            case _:
                reader.blocks.append(item)
    reader.finish()
    inline = sum(isinstance(item, InlineMath) for item in source.items)
    blocks, errors = tuple(reader.blocks), tuple(reader.errors)
    return Derivation(source.name, source.path, blocks, errors, inline, source.files)


class Deriver:
    """Takes the statements and displays in order. The language server drives one too."""

    def __init__(self) -> None:
        self.statements = Statements()
        self.blocks: list[Block] = []
        self.errors: list[Problem] = []
        self.renames: Renames = {}
        self.announced: Directive | None = None  # says what the next display is
        self.ending: Ending | None = None
        self.begun: list[Position] = []

    def error(self, position: Position, message: str) -> None:
        self.errors.append(Problem(position, message))

    def rename(self, directive: Directive) -> None:
        try:
            self.renames |= renames_in(directive.formula)
        except Unreadable as error:
            self.errors.append(problem_at(directive.position, error))

    def directive(self, directive: Directive) -> None:
        position, keyword, rest = directive.position, directive.keyword, directive.formula.text
        if keyword not in KEYWORDS:
            self.error(position, f"`{keyword}` is no statement. Use one of {', '.join(KEYWORDS)}.")
        elif keyword == "begin":
            self.begun.append(position)
            self.statements.begin()
        elif keyword == "end" and self.begun:
            self.begun.pop()
            self.statements.end()
        elif keyword == "end":
            self.error(position, "This `end` has no `begin` before it.")
        elif keyword == "expect" and rest not in ("refuted", "invalid"):
            self.error(position, "Write `expect refuted` or `expect invalid`.")
        elif keyword in STATEMENTS and rest:
            self.state(directive, directive.formula, displayed=False)
        elif keyword != "rename":
            self.require_no_announcement()
            self.announced = directive

    def require_no_announcement(self) -> None:
        if self.announced:
            message = f"`{self.announced.keyword}` speaks of the next display, but none follows it."
            self.error(self.announced.position, message)

    def finish(self) -> None:
        self.require_no_announcement()
        for position in self.begun:
            self.error(position, "This `begin` has no `end`.")

    def display(self, item: DisplayMath) -> None:
        announced, self.announced = self.announced, None
        before, self.ending = self.ending, None
        formula, keyword = item.formula, announced.keyword if announced else ""
        position = formula.locate(0)
        if keyword == "skip":
            steps = [Step(position, " ".join(formula.text.split()), None, role=Role.SKIPPED)]
        elif announced and keyword in STATEMENTS:
            steps = self.state(announced, formula, displayed=not announced.imported)
            if announced.imported:
                return
        else:
            steps = self.claims(formula, before)
        expect = announced.formula.text if announced and keyword == "expect" else None
        self.blocks.append(Display(position, tuple(steps), expect, item.label or _label(formula)))

    def claims(self, formula: Formula, before: Ending | None) -> list[Step]:
        problem = formula.problem
        if problem is None:
            reader = DisplayReader(self.statements, formula, before)
            try:
                steps = reader.steps()
                self.blocks += reader.defined
                self.ending = reader.ending
                return steps
            except Unreadable as error:
                problem = problem_at(formula.locate(0), error)
        return [Step(problem.position, " ".join(formula.text.split()), None, problem=problem)]

    def state(self, directive: Directive, formula: Formula, displayed: bool) -> list[Step]:
        try:
            if formula.problem:
                raise Unreadable(formula.problem.message)
            found = clauses(chains(formula), self.statements.scope, stated=True)
            if not found:
                raise Unreadable(f"This `{directive.keyword}` states nothing.")
        except Unreadable as error:
            self.errors.append(problem_at(formula.locate(0), error))
            self.statements.lose(formula.locate(0), directive.keyword, [], EMPTY)
            return []
        text = Text(formula)
        return [step for x in found for step in self.sentence(directive, text, x, displayed)]

    def sentence(
        self, directive: Directive, text: Text, clause: Clause, displayed: bool
    ) -> list[Step]:
        chain, keyword = clause.chain, directive.keyword
        position = text.formula.locate((chain.signs or chain.sides[0])[0].start)
        found = [*chain.signs, *(x for side in chain.sides for x in side), *clause.beside]
        latex, left = text.latex(found), EMPTY
        step = Step(position, latex, None, role=Role.STATEMENT, remark=remark_of(chain, 0))
        try:
            left = parse(chain.sides[0])
            if (obstacle := chain.obstacle or chain.doubt) or chain.arrow:
                raise Unreadable(obstacle or "A statement cannot hold an arrow.")
            trees = tuple(map(parse, chain.sides))
            signs, imported = tuple(chain.signs), directive.imported
            sentence = Sentence(position, keyword, trees, signs, clause.qualifiers, imported)
            if imported and self.renames:
                if keyword == "define" and is_displaced(left, self.renames):
                    return []
                sentence, latex = self.renamed(sentence, text, latex)
            relations = self.statements.state(sentence)
        except Unreadable as error:
            self.errors.append(problem_at(position, error))
            self.statements.lose(position, keyword, found, left)
            return [step]
        self.blocks.append(Statement(position, keyword, latex, relations, displayed))
        assumptions = self.statements.scope.facts.assumptions
        return [replace(step, relation=next(iter(relations), None), assumptions=assumptions)]

    def renamed(self, sentence: Sentence, text: Text, latex: str) -> tuple[Sentence, str]:
        trees = tuple(renamed(tree, self.renames) for tree in sentence.trees)
        ranges = [(i, a, renamed(b, self.renames)) for i, a, b in sentence.qualifiers.ranges]
        if trees != sentence.trees:
            signs = [text.latex([sign]) for sign in sentence.signs]
            pairs = zip(map(spell, trees), [*signs, ""], strict=True)
            latex = " ".join(part for pair in pairs for part in pair).strip()
        qualifiers = replace(sentence.qualifiers, ranges=ranges)
        return replace(sentence, trees=trees, qualifiers=qualifiers), latex


def _label(formula: Formula) -> str | None:
    match = re.search(r"\\label\{([^{}]*)\}|\(\\#(eq:[^()]*)\)", formula.text)
    return (match[1] or match[2]) if match else None
