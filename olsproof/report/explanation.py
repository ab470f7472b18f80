"""The output of `olsproof explain`."""

from collections.abc import Iterable, Iterator, Sequence

from olsproof.explanations import Explanation, Grounds, Need, Premise, Source, Status
from olsproof.report.findings import place
from olsproof.report.matrices import counterexample_lines
from olsproof.report.messages import plain
from olsproof.report.terminal import cells, indented, padded, paint, wrapped
from olsproof.report.text import fault_lines, step_text
from olsproof.report.wording import formulas, provisos
from olsproof.verdicts import Verdict

MARKS = {Status.NEEDED: "●", Status.TO_EXIST: "○", Status.NOT_NEEDED: "·", Status.NOT_SETTLED: "?"}
_STYLES = {Status.NEEDED: "bold", Status.NOT_NEEDED: "dim", Status.NOT_SETTLED: "tested"}


def overview(explanation: Explanation, width: int) -> str:
    """The table of results against assumptions, what the proofs cite, and why each is needed."""
    grounds = explanation.grounds
    paragraphs = [
        [paint(plain(explanation.derivation.title), "bold")],
        _table(explanation, width),
        _sources("Rules used", (s for item in grounds for s in item.rules), width),
        _sources("Theorems trusted", (s for item in grounds for s in item.theorems), width),
        *_first_needs(explanation, width),
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def details(explanation: Explanation, width: int) -> str:
    """All that is known of each result."""
    return "\n\n".join("\n".join(_detail_lines(item, width)) for item in explanation.grounds)


def _letter(number: int) -> str:
    return chr(ord("A") + number % 26) + str(number // 26 or "")


def _mark(status: Status) -> str:
    return paint(MARKS[status], _STYLES.get(status, ""))


def _table(explanation: Explanation, width: int) -> list[str]:
    letters = {premise: _letter(k) for k, premise in enumerate(explanation.premises)}
    lines = [f"  {paint(letter, 'bold')}  {plain(p.message)}" for p, letter in letters.items()]
    head = " ".join(["line", "", *letters.values(), ""])
    lines += [""] * bool(lines) + [paint(f"{head} result", "bold")]
    for item in explanation.grounds:
        marks = {need.premise: _mark(need.status) for need in item.needs}
        row = (padded(marks.get(premise, ""), len(letter)) for premise, letter in letters.items())
        verdict = item.result.verdict
        flag = "" if verdict is Verdict.PROVED else paint(verdict, verdict) + ": "
        text = _shortened(step_text(item.result.step), max(30, width - len(head) - 1 - cells(flag)))
        lines.append(" ".join([f"{item.result.step.position.line:4}", "", *row, "", flag + text]))
    used = {need.status for item in explanation.grounds for need in item.needs}
    key = "   ".join(f"{_mark(status)} {status}" for status in Status if status in used)
    return lines + ["", f"  {key}   (blank: not assumed there)"] * bool(used)


def _shortened(text: str, width: int) -> str:
    return text if cells(text) <= width else text[: width - 1] + "…"


def _sources(heading: str, sources: Iterable[Source], width: int) -> list[str]:
    texts = (plain(f"{source.title}: {source.statement}") for source in dict.fromkeys(sources))
    lines = [line for text in texts for line in wrapped(text, width - 2, 4)]
    return [paint(heading, "bold"), *indented(lines, 2)] if lines else []


def _first_needs(explanation: Explanation, width: int) -> Iterator[list[str]]:
    shown: set[Premise] = set()
    for item in explanation.grounds:
        for need in item.needs:
            if need.status is Status.NEEDED and need.premise not in shown:
                shown.add(need.premise)
                step = item.result.step
                head = f"Line {step.position.line} fails without {plain(need.premise.message)}"
                yield [
                    paint(head, "bold"),
                    *indented([step_text(step), *_evidence(need, width - 4)], 4),
                ]


def _evidence(need: Need, width: int) -> list[str]:
    lines = [f"{paint('else only where', 'dim')} {plain(text)}" for text in need.conditions]
    if need.counterexample:
        if need.instead:
            lines.append(f"{paint('keeping', 'dim')} {plain(formulas(need.instead))}")
        lines += counterexample_lines(need.counterexample, width)
    return lines


def _detail_lines(item: Grounds, width: int) -> list[str]:
    result = item.result
    where = paint(place(result.step.position) + ":", "bold")
    head = f"{where} {paint(result.verdict, result.verdict)}"
    if result.verdict is not Verdict.PROVED:
        head += f": {plain(result.reason)}"
    body = [step_text(result.step)]
    body += [f"{paint(lead, 'dim')} {plain(text)}" for lead, text in provisos(result)]
    body += fault_lines(result, width - 4)
    body += _sources("rules", item.rules, width - 4) + _sources(
        "theorems", item.theorems, width - 4
    )
    return [head, *indented(body + _need_lines(item.needs, width - 4), 4)]


def _need_lines(needs: Sequence[Need], width: int) -> list[str]:
    lines = []
    for status in Status:
        if group := [need for need in needs if need.status is status]:
            lines.append(paint(status, "bold"))
            for need in group:
                lines += [f"  {_mark(status)} {plain(need.premise.message)}"]
                lines += indented(_evidence(need, width - 6), 6)
    return lines
