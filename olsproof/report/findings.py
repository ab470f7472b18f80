"""Choose what a check reports, so that one cause is reported once."""

from collections.abc import Collection
from dataclasses import dataclass, field

from olsproof.language.derivation import Display, Position, Problem, Step
from olsproof.verdicts import FAULTS, UNDECIDED, FileReport, Result


@dataclass
class Finding:
    result: Result
    echoes: list[Result] = field(default_factory=list)  # other steps that the same bad line breaks
    blocked: list[Result] = field(default_factory=list)  # other steps with its undeclared symbols


def is_surprise(result: Result, allow: Collection[str] = ()) -> bool:
    verdict = result.verdict
    return verdict in (*FAULTS, *UNDECIDED) and not result.expected and verdict not in allow


def unmet_problem(display: Display) -> Problem:
    return Problem(
        display.position, f"`expect {display.expect}` is not met: no step here is {display.expect}"
    )


def findings(
    file: FileReport, allow: Collection[str] = (), every: bool = False
) -> list[Finding | Problem]:
    """Errors first, then the steps that need attention, or `every` step, in reading order."""
    found: list[Finding | Problem] = list(dict.fromkeys(file.derivation.errors))
    of_step: dict[Step | None, Finding] = {}
    of_symbol: dict[str, Finding] = {}
    for result in file.results:
        step = result.step
        undeclared = step.problem.undeclared if step.problem else ()
        if not every and not is_surprise(result, allow):
            continue
        if result.echoes in of_step:
            of_step[step] = of_step[result.echoes]
            of_step[step].echoes.append(result)
        elif not every and undeclared and all(symbol in of_symbol for symbol in undeclared):
            of_symbol[undeclared[0]].blocked.append(result)
        else:
            of_step[step] = Finding(result)
            for symbol in undeclared:
                of_symbol.setdefault(symbol, of_step[step])
            found.append(of_step[step])
    return found + [unmet_problem(display) for display in file.unmet]


def place(position: Position) -> str:
    """A position as compilers write it; a problem with a whole file has no line."""
    return str(position) if position.line else position.path
