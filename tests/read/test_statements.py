"""Statements, models, and how the rows of a display become steps."""

import pytest

from olsproof.language.derivation import Role
from olsproof.language.latex import latex
from olsproof.language.nodes import Domain
from olsproof.read.derivations import derive
from olsproof.read.directives import KEYWORDS
from olsproof.read.documents import read_source

SCALARS = r"let a, b, c \in \mathbb{R}"


def read(*lines):
    """Lines that start with a keyword are statements, and the others displays."""
    blocks = (
        f"<!-- olsproof: {line} -->" if line.split()[0] in KEYWORDS else f"$$\n{line}\n$$"
        for line in lines
    )
    return derive(read_source("notes.md", text="\n\n".join(blocks)))


def relations(derivation):
    return [latex(step.relation) for step in derivation.steps]


def test_entries_with_a_range_declare_a_vector():
    (by_entries,) = read(r"let x_i \in \mathbb{R}, i = 1, \ldots, n", "x = x").steps
    (whole,) = read(r"let x \in \mathbb{R}^n", "x = x").steps
    assert by_entries.relation is whole.relation


def test_vectors_with_a_range_are_the_rows_of_their_capital():
    lines = r"let x_i \in \mathbb{R}^p, i = 1, \ldots, n", r"let X \in \mathbb{R}^{n \times p}"
    (step,) = read(*lines, r"\sum_i x_i x_i' = X'X").steps
    assert step.lhs.variables == step.rhs.variables


def test_a_positive_variance_declares_its_root():
    (step,) = read(r"let \sigma^2 > 0", r"\sigma^2 = \sigma").steps
    assert step.rhs.domain is Domain.POSITIVE
    assert step.lhs.base is step.rhs


def test_an_interval_declares_and_assumes():
    (step,) = read(r"let \rho \in (-1, 1)", r"\rho = \rho").steps
    assert [latex(x) for x in step.assumptions] == [r"\rho > -1", r"\rho < 1"]


def test_a_block_shadows_names_and_ends_its_assumptions():
    inner = "begin", r"let a \in \mathbb{R}", "assume a > b", "a = b", "end"
    before, within, after = read(SCALARS, "a = b", *inner, "a = b").steps
    assert within.lhs is not before.lhs
    assert len(within.assumptions) == 1
    assert after.relation is before.relation
    assert after.assumptions is before.assumptions


def test_a_new_name_on_the_left_is_defined_and_a_known_one_is_claimed():
    derivation = read(SCALARS, "SSE = a + b = c", "SSE = a")
    assert [step.role for step in derivation.steps] == [Role.STATEMENT, Role.CLAIM, Role.CLAIM]
    assert derivation.statements[-1].implicit


def test_what_follows_where_is_defined_first():
    claim, definition = read(SCALARS, r"a = w, \quad \text{where } w = b c").steps
    assert definition.role is Role.STATEMENT
    assert claim.rhs is definition.lhs


def test_an_ill_shaped_definition_is_one_fault():
    wrong, later = read(r"let x \in \mathbb{R}^n", "w = x x", "w + w = 0").steps
    assert wrong.relation.fault
    assert "could not be read" in later.problem.message


def test_nothing_is_faulted_without_an_assumption_that_was_not_read():
    derivation = read(SCALARS, r"assume a \approx 0", "a = 0", "b = b")
    about_it, unrelated = derivation.steps
    assert len(derivation.errors) == 1
    assert "was not read" in about_it.doubt
    assert not unrelated.doubt


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("end", "no `begin`"),
        ("begin", "no `end`"),
        ("skip", "none follows"),
        ("expect proved", "expect refuted"),
        (r"let x \in \mathbb{C}", "not read"),
        ("define a + b = c", "no name"),
        ("define w = z", "not declared"),
        ("rename p", "old and the new"),
    ],
)
def test_a_bad_statement_is_one_error_at_its_line(line, message):
    (error,) = read(SCALARS, line).errors
    assert message in error.message
    assert error.position.line == 3


def test_a_chain_of_definitions_has_a_limit():
    chain = [f"define w_{{{k + 1}}} = w_{{{k}}} + 1" for k in range(120)]
    assert "levels deep" in read(r"let w_0 \in \mathbb{R}", *chain).errors[0].message


def test_keywords_say_what_the_next_display_is():
    derivation = read(SCALARS, "assume", "a = b", "skip", "a = c", "expect refuted", "b = c")
    assert [step.role for step in derivation.steps] == [Role.STATEMENT, Role.SKIPPED, Role.CLAIM]
    assert [display.expect for display in derivation.displays] == [None, None, "refuted"]
    assert [latex(x) for x in derivation.steps[-1].assumptions] == ["a = b"]


def test_a_model_shows_no_steps_and_its_names_can_be_claimed():
    (step,) = read("use linear-model", r"\hat\beta = X'y").steps
    assert step.role is Role.CLAIM


def test_the_names_of_a_model_follow_a_definition_of_the_document():
    (step,) = read("use linear-model", r"define \hat\beta = X'y", r"e = X \hat\beta").steps
    assert step.rhs.args[1] in step.lhs.walk()


def test_the_assumptions_of_a_model_follow_a_declaration_of_the_document():
    (step,) = read("use linear-model", r"random X \in \mathbb{R}^{n \times p}", "X = X").steps
    designs = {v for x in step.assumptions for v in x.variables if v.name == "X"}
    assert designs == {step.lhs}


def test_a_letter_of_a_model_can_be_renamed():
    lines = "use linear-model", r"rename p \to k", r"rename \varepsilon \to e"
    derivation = read(*lines, r"\hat{e} = e", r"\operatorname{tr}(H) = k")
    assert not derivation.errors
    assert derivation.steps[0].rhs.random
    assert "p" not in [variable.name for variable in derivation.steps[1].relation.variables]


def test_rows_continue_and_keep_their_lines_and_remarks():
    display = "a &= b && \\text{so far} \\\\\n&= c \\\\ &\\quad + a, \\qquad b \\le c."
    derivation = read(SCALARS, display)
    assert relations(derivation) == ["a = b", "b = c + a", r"b \leq c"]
    first, second, _ = derivation.steps
    assert (first.position.line, second.position.line) == (4, 5)
    assert (first.remark, second.continues) == ("so far", True)


def test_a_display_may_go_on_from_the_one_before():
    assert relations(read(SCALARS, "a = b", "= c")) == ["a = b", "b = c"]


def test_a_chain_of_laws_keeps_its_left_side():
    derivation = read(r"random u \in \mathbb{R}", r"u &\sim N(0, 1 + 1) \\ &\sim N(0, 2)")
    assert relations(derivation)[1] == r"u \sim N(0, 2)"


def test_arrows_lead_from_one_relation_to_the_next():
    first, second, third = read(SCALARS, r"a = b \Rightarrow b = c \iff c = b").steps
    assert first.role is Role.ANTECEDENT
    assert (second.antecedents, second.reversible) == ((first.relation,), False)
    assert (third.antecedents, third.reversible) == ((second.relation,), True)


def test_a_marked_premise_governs_the_rows_below():
    premise, claim = read(SCALARS, r"a - b \overset{!}{=} 0 \\ a = b").steps
    assert premise.role is Role.PREMISE
    assert claim.premises == (premise.relation,)


def test_nothing_follows_from_a_premise_that_was_not_read():
    _, claim = read(SCALARS, r"a \approx b \Rightarrow a = c").steps
    assert not claim.antecedents
    assert "could not be read" in claim.doubt


def test_sides_keep_their_text_and_are_read_again_with_the_names_of_their_time():
    (step,) = read(SCALARS, r"\left( a \right) = b", r"let b \in \mathbb{R}^n").steps
    assert [side.text for side in step.sides] == [r"\left( a \right)", "b"]
    assert step.reread("a", "b") is step.relation
    assert step.reread("a", "z") is None


@pytest.mark.parametrize(
    "display",
    [
        r"a b > 0 \text{ if } b > 0",
        r"a b > 0, \quad b > 0",
        r"a b > 0 \quad (b > 0)",
        r"\text{If } b > 0, \text{ then } a b > 0",
    ],
)
def test_a_condition_beside_a_formula_is_its_premise(display):
    (step,) = read(SCALARS, display).steps
    assert [latex(x) for x in (step.relation, *step.premises)] == ["a b > 0", "b > 0"]


@pytest.mark.parametrize("display", ["a + b", r"a \pm b", r"H_0: a = 0 \quad H_1: a \neq 0"])
def test_a_display_that_claims_nothing_says_so(display):
    (step,) = read(SCALARS, display).steps
    assert step.role is Role.SKIPPED
    assert "no claim" in step.notes[0]


def test_words_on_the_left_are_a_name_and_do_not_continue_a_chain():
    _, named = read(
        SCALARS, r"(1) \quad a = b \quad \text{Linearity} \\ \text{all of it} = c"
    ).steps
    assert named.role is Role.STATEMENT


def test_a_remark_makes_no_premise_of_a_row():
    display = r"a &= b && \text{holds for the mean} \\ \text{now, for the slope: } b &= c"
    assert relations(read(SCALARS, display)) == ["a = b", "b = c"]
