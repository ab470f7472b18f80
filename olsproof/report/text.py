"""The output of `olsproof check`, in the manner of a compiler."""

from collections.abc import Collection

import click

from olsproof.language.derivation import Problem, Step
from olsproof.language.latex import latex
from olsproof.report.findings import Finding, findings, place
from olsproof.report.maths.unicode import to_unicode
from olsproof.report.matrices import counterexample_lines
from olsproof.report.messages import counted, plain
from olsproof.report.terminal import MAX_WIDTH, cells, indented, paint, wrapped
from olsproof.report.wording import (
    declarations,
    names_in,
    provisos,
    reason_words,
    step_latex,
    verdict_words,
)
from olsproof.verdicts import FileReport, Repair, Result


def file_text(
    file: FileReport, allow: Collection[str] = (), verbose: bool = False, reading: bool = False
) -> str:
    """One paragraph for each finding, in colour; nothing if all is well and not `verbose`."""
    paragraphs = []
    for found in findings(file, allow, every=verbose or reading):
        if isinstance(found, Problem):
            paragraphs.append(problem_text(found))
        else:
            head, *body = _finding_lines(found)
            body += _reading_lines(found.result.step) if reading else []
            where = paint(place(found.result.step.position) + ":", "bold")
            paragraphs.append("\n".join([f"{where} {head}", *body]))
    return "".join(paragraph + "\n\n" for paragraph in paragraphs)


def problem_text(problem: Problem) -> str:
    where = paint(place(problem.position) + ":", "bold")
    return f"{where} {paint('error', 'error')}: {plain(problem.message)}"


def message(result: Result | Finding) -> str:
    """What `check` says of one result, as plain text without its position."""
    finding = result if isinstance(result, Finding) else Finding(result)
    return click.unstyle("\n".join(_finding_lines(finding)))


def reading(step: Step) -> str:
    """The step fully bracketed, with the shapes in it, as plain text."""
    return click.unstyle("\n".join(line.removeprefix("    ") for line in _reading_lines(step)))


def step_text(step: Step) -> str:
    """The step on one line. One that could not be read stays as it was written."""
    text = to_unicode(step_latex(step)) if step.relation else " ".join(step.latex.split())
    return paint(text if step.relation or len(text) <= 300 else text[:300] + " …")


def verdict_style(result: Result) -> str:
    """A mistake that is shown on purpose is no cause for alarm."""
    return "bold" if result.expected else result.verdict


def _finding_lines(finding: Finding) -> list[str]:
    result = finding.result
    head = paint(verdict_words(result), verdict_style(result))
    details = [step_text(result.step)] * bool(result.step.latex) + detail_lines(result)
    for echo in finding.echoes:
        where = place(echo.step.position)
        details.append(paint(f"the same line also breaks the next step, at {where}", "dim"))
    if finding.blocked:
        details.append(f"this also leaves {counted(len(finding.blocked), 'later step')} unchecked")
    return [head + plain(reason_words(result)), *indented(details, 4)]


def detail_lines(result: Result) -> list[str]:
    lines = [f"{paint(lead, 'dim')} {plain(text)}" for lead, text in provisos(result)]
    if result.theorems:
        lines.append(f"{paint('trusts', 'dim')} {plain('; '.join(result.theorems))}")
    return lines + fault_lines(result)


def fault_lines(result: Result, width: int = MAX_WIDTH - 4) -> list[str]:
    lines = counterexample_lines(result.counterexample, width) if result.counterexample else []
    lines += _repair_lines(result.repair, width - 2) if result.repair else []
    hints = (f"{paint('hint:', 'bold')} {plain(hint)}" for hint in result.hints)
    return lines + [line for hint in hints for line in wrapped(hint, width, hang=6)]


def _repair_lines(repair: Repair, width: int) -> list[str]:
    """The author's source with carets under the change. Wrapped, it would part from them."""
    (start, end), text = repair.changed, repair.latex.replace("\t", " ")
    before, new, after = text[:start], text[start:end], text[end:]
    if len(text) > width:
        spare = max(24, width - len(new))
        kept = spare - min(len(after), spare // 3)
        before = before if len(before) <= kept else "… " + before[2 - kept :]
        after = after if len(before + after) <= spare else after[: spare - len(before) - 2] + " …"
    margin, label = cells(paint(before)), plain(repair.description)
    carets = paint("^" * max(1, cells(paint(new))), "proved")
    on_the_left = margin + cells(f"{carets} {label}") > width and cells(label) < margin
    under = f"{label} ".rjust(margin) + carets if on_the_left else f"{' ' * margin}{carets} {label}"
    source = paint(before) + paint(new, "proved") + paint(after)
    return [paint("did you mean", "bold"), f"  {source}", f"  {under}"]


def _reading_lines(step: Step) -> list[str]:
    relation = step.relation
    if relation is None:
        return []
    shapes = declarations(relation.variables)
    shapes += dict.fromkeys(f"${latex(name)}$ is ${name.shape}$" for name in names_in([relation]))
    shapes += [rf"${latex(index)} = 1, \ldots, {index.size}$" for index in relation.indices]
    sides = ["no shape" if side.fault else f"${side.shape}$" for side in relation.args[:2]]
    lines = [
        ("read as", f"${latex(relation, bracketed=True)}$"),
        ("  sides", " and ".join(sides)),
        ("  where", "; ".join(shapes)),
    ]
    return [f"    {paint(lead, 'dim')} {plain(text)}" for lead, text in lines if text]
