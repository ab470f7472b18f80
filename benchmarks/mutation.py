"""Change true steps in small ways, and hold the prover alone against the refuter.

Run `python -m benchmarks.mutation` in the checkout. It exits with 1 if the prover proves a mutant
that has a counterexample, or if too few of the others are refuted or invalid.
"""

import sys
from collections import Counter, defaultdict

import click

from olsproof.checker import judge
from olsproof.language.latex import latex
from olsproof.refute.search import hunt
from tests.soundness.alone import is_proved
from tests.soundness.mutants import Statement, mutants, true_steps

FEWEST_MUTANTS = 5000
LEAST_DECIDED = 0.99
OUTCOMES = ("proved", "refuted", "invalid", "undecided", "FALSE PROOF")


def outcome(mutant: Statement) -> str:
    goal, assumptions = mutant.goal, mutant.assumptions
    if is_proved(goal, assumptions):
        return "FALSE PROOF" if hunt(goal, assumptions).counterexample else "proved"
    verdict = str(judge(goal, assumptions).verdict)
    return verdict if verdict in ("refuted", "invalid") else "undecided"


def describe(mutant: Statement, step: Statement) -> str:
    lost = [latex(a) for a in step.assumptions if a not in mutant.assumptions]
    gained = [latex(a) for a in mutant.assumptions if a not in step.assumptions]
    lines = [f"{mutant.name}, {mutant.change}: {latex(mutant.goal)}"]
    lines += [f"without {text}" for text in lost] + [f"with {text}" for text in gained]
    return "\n    ".join([*lines, judge(mutant.goal, mutant.assumptions).reason])


def row(title: str, cells: list[object]) -> str:
    return f"{title:20}" + "".join(f"{cell:>12}" for cell in cells)


@click.command(help=__doc__)
@click.option("--each", default=8, show_default=True, help="Mutants of each step, at most.")
def main(each: int) -> None:
    table: dict[str, Counter[str]] = defaultdict(Counter)
    for step in true_steps():
        for mutant in mutants(step, each):
            found = outcome(mutant)
            table[mutant.change][found] += 1
            if found in ("undecided", "FALSE PROOF"):
                click.echo(f"{found}: {describe(mutant, step)}")

    total = sum(table.values(), Counter[str]())
    click.echo("\n" + row("change", list(OUTCOMES)))
    for change, counts in [*sorted(table.items()), ("all", total)]:
        click.echo(row(change, [counts[name] for name in OUTCOMES]))
    decided = total["refuted"] + total["invalid"]
    share = decided / (decided + total["undecided"])
    click.echo(f"\n{total.total()} mutants; of those not proved, {share:.2%} refuted or invalid")
    if total["FALSE PROOF"] or share < LEAST_DECIDED or total.total() < FEWEST_MUTANTS:
        sys.exit(1)


if __name__ == "__main__":
    main()
