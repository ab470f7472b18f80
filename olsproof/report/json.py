"""The output of `olsproof check --format json`."""

import json
from collections.abc import Iterable
from typing import Any

from olsproof.language.derivation import Position, Problem
from olsproof.language.latex import latex
from olsproof.report.findings import unmet_problem
from olsproof.report.summary import Summary
from olsproof.verdicts import Binding, Counterexample, FileReport, Result, Verdict

Fields = dict[str, Any]


def file_json(file: FileReport, reading: bool = False) -> str:
    derivation = file.derivation
    implicit = [statement for statement in derivation.statements if statement.implicit]
    fields = {
        "path": derivation.path,
        "name": derivation.name,
        "steps": [_step(result, reading) for result in file.results],
        "errors": [_problem(problem) for problem in derivation.errors],
        "unmet": [_problem(unmet_problem(display)) for display in file.unmet],
        "implicit_definitions": [_where(s.position) | {"latex": s.latex} for s in implicit],
        "inline_formulas": derivation.inline_formulas,
    }
    return json.dumps(fields)


def report_json(files: Iterable[str], summary: Summary, status: int) -> str:
    """The whole object, around files that `file_json` wrote."""
    totals = {
        "files": summary.files,
        "claims": summary.claims,
        **{verdict.value: summary.verdicts[verdict] for verdict in Verdict},
        "expected": summary.expected,
        "unmet": summary.unmet,
        "errors": summary.errors,
        "exit_status": status,
    }
    return f'{{"files": [{", ".join(files)}], "summary": {json.dumps(totals)}}}'


def _where(position: Position) -> Fields:
    return {"path": position.path, "cell": position.cell, "line": position.line}


def _problem(problem: Problem) -> Fields:
    return _where(problem.position) | {"message": problem.message}


def _step(result: Result, reading: bool) -> Fields:
    step, example = result.step, result.counterexample
    fields = _where(step.position) | {
        "column": step.position.column + 1,
        "latex": step.latex,
        "verdict": result.verdict,
        "reason": result.reason,
        "expected": result.expected,
        "conditions": result.conditions,
        "premises": [latex(premise) for premise in (*step.premises, *step.antecedents)],
        "notes": step.notes,
        "undeclared": step.problem.undeclared if step.problem else (),
        "rules": result.rules,
        "theorems": result.theorems,
        "counterexample": example and _counterexample(example),
        "suggestion": result.suggestion,
        "hints": result.hints,
        "echoes": result.echoes and _where(result.echoes.position),
    }
    if reading:
        fields["reading"] = step.relation and latex(step.relation, bracketed=True)
    return fields


def _bindings(bindings: Iterable[Binding]) -> list[Fields]:
    return [{"name": b.name, "value": [list(map(str, row)) for row in b.value]} for b in bindings]


def _counterexample(example: Counterexample) -> Fields:
    return {
        "values": _bindings(example.values),
        "distributions": [
            [{"probability": str(o.probability), "values": _bindings(o.values)} for o in outcomes]
            for outcomes in example.distributions
        ],
        "laws": example.laws,
        "realisation": _bindings(example.realisation),
        "compared": _bindings(example.compared),
        "note": example.note,
    }
