"""The output of `olsproof export --to html`: one page with no script, that loads nothing."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from html import escape
from importlib.resources import files

from olsproof.language.derivation import Heading, Prose
from olsproof.language.latex import latex
from olsproof.language.relations import Relation
from olsproof.report.findings import place
from olsproof.report.maths.mathml import to_mathml
from olsproof.report.messages import convert, plain
from olsproof.report.outline import (
    LEGEND,
    SIGNATURE,
    Alert,
    Chain,
    Item,
    Line,
    Outline,
    Setting,
    distinct_keys,
)
from olsproof.report.prose import Span, inline, paragraphs
from olsproof.report.summary import tally
from olsproof.report.wording import (
    MARKS,
    binding_latex,
    contrast,
    differing,
    reason_words,
    sentence,
    verdict_words,
)
from olsproof.verdicts import Binding, Counterexample, Outcome, Repair, Result

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_SHORT = 12  # characters of a left side that may stay blank below it, so that signs line up


@cache
def _style() -> str:
    return f"<style>\n{files(__package__).joinpath('page.css').read_text('utf-8')}</style>"


def html_page(outlines: Sequence[Outline]) -> str:
    titles = [plain(each.report.derivation.title) for each in outlines]
    contents = "".join(
        f'<li><a href="#{key}">{escape(title)}</a> <small>{tally(each.report)}</small></li>'
        for each, key, title in zip(outlines, distinct_keys(outlines), titles, strict=True)
    )
    front = f"<nav><h1>Derivations</h1><ol>{contents}</ol></nav>" * (len(outlines) > 1)
    return f"""<!DOCTYPE html>
<!-- {SIGNATURE}. Edit the source, not this file. -->
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{escape(titles[0]) if len(titles) == 1 else "Derivations"}</title>
{_style()}
</head>
<body>
<main class="olsproof">{front}
{_articles(outlines)}</main>
</body>
</html>
"""


def html_fragment(outlines: Sequence[Outline]) -> str:
    """For a notebook. The classes keep its MathJax from reading the text as formulas."""
    return (
        f'<div class="olsproof tex2jax_ignore mathjax_ignore">{_style()}{_articles(outlines)}</div>'
    )


def _articles(outlines: Sequence[Outline]) -> str:
    text = ""
    for outline, key in zip(outlines, distinct_keys(outlines), strict=True):
        items = [_item(item, key) for item in outline.items]
        legend = f"✓ {LEGEND}; ✗&nbsp;wrong; ?&nbsp;not decided. Open a step to see why."
        totals = f'<p class="tally"><b>{tally(outline.report)}.</b> <small>{legend}</small></p>'
        items.insert(bool(items) and isinstance(outline.items[0], Heading), totals)
        text += "\n".join([f'<article id="{key}">', *items, "</article>\n"])
    return text


def _code(text: str) -> str:
    return f"<code>{escape(text)}</code>"


def _message(message: str) -> str:
    return convert(message, escape, to_mathml, _code)


def _spans(spans: Iterable[Span]) -> str:
    pieces = []
    for span in spans:
        write = to_mathml if span.kind == "formula" else _code if span.kind == "code" else escape
        text = write(span.text)
        text = f"<em>{text}</em>" if span.emphasis else text
        text = f"<strong>{text}</strong>" if span.strong else text
        on_the_web = span.link.startswith(("https://", "http://"))
        pieces.append(f'<a href="{escape(span.link)}">{text}</a>' if on_the_web else text)
    return "".join(pieces)


def _item(item: Item, key: str) -> str:
    match item:
        case Heading():
            return f"<h{min(item.level, 6)}>{_spans(inline(item.text))}</h{min(item.level, 6)}>"
        case Prose():
            return "".join(
                f'<p class="item" style="margin-left:{2 * p.depth}em"><span>{p.marker}</span>'
                f"{_spans(p.spans)}</p>"
                if p.depth
                else f"<p>{_spans(p.spans)}</p>"
                for p in paragraphs(item.text)
            )
        case Setting():
            texts = (f"<i>{lead}:</i> {_message(text)}" for lead, text in item.remarks)
            return f'<p class="setting">{"<br>".join(texts)}</p>'
        case Alert():
            return f'<p class="alert"><b>✗ Error:</b> {_message(item.message)}</p>'
    return _chain(item, key)


def _chain(chain: Chain, key: str) -> str:
    steps, above = [], ""
    for line in chain.lines:
        above = line.left or above
        steps.append(_step(line, above))
    notes = [f'<p class="proviso">{lead} {_message(text)}</p>' for lead, text in chain.remarks]
    return "\n".join([f'<div class="chain" id="{key}:{chain.label}">', *steps, *notes, "</div>"])


def _step(line: Line, above: str) -> str:
    result = line.result
    step, mark = result.step, MARKS[result.verdict]
    if step.relation is None:
        formula = to_mathml(line.right, display=True)
    else:
        left = to_mathml(line.left or above, display=True)
        if not line.left:
            short = len(plain(f"${above}$")) <= _SHORT
            left = f'<span class="blank" aria-hidden="true">{left if short else "&emsp;"}</span>'
        formula = f"{left}<wbr>{to_mathml('{} ' + line.right, display=True)}"
    word = verdict_words(result) if line.in_doubt else line.word
    shown = f' <b class="word">{word}</b>' * (word != "proved")
    return (
        f'<details class="step {result.verdict}"><summary>'
        f'<span class="mark" role="img" aria-label="{word}" title="{word}">{mark}</span>'
        f'<span class="formula">{formula}</span>'
        f'<span class="reason">{_message(step.remark)}{shown}</span></summary>'
        f'<div class="why">{_why(result, word)}</div></details>'
    )


def _why(result: Result, word: str) -> str:
    step = result.step
    reason = _message(reason_words(result))
    parts = [f"<p><b>{word.capitalize()}</b>{reason}</p>"] * bool(reason)
    parts += [_counterexample(result.counterexample)] if result.counterexample else []
    parts += [_repair(result.repair)] if result.repair else []
    parts += [f"<p>{_message(sentence(hint))}</p>" for hint in result.hints]
    if MARKS[result.verdict] and step.relation:
        parts.append(_assumptions(step.assumptions))
    parts.append(_list("Provided that", map(_message, result.conditions)))
    parts.append(_list("Trusts", map(_message, result.theorems)))
    where = place(step.position).replace("\\", "/").rpartition("/")[2]
    return "".join(parts) + f"<p><small>{escape(where)}</small></p>"


def _list(title: str, entries: Iterable[str]) -> str:
    items = "".join(f"<li>{entry}</li>" for entry in entries)
    return f'<p class="lead">{title}</p><ul>{items}</ul>' * bool(items)


@lru_cache(maxsize=64)
def _assumptions(assumptions: tuple[Relation, ...]) -> str:
    entries = [to_mathml(latex(relation)) for relation in assumptions]
    return _list("Assumptions in force", entries or ["none"])


def _values(title: str, bindings: Sequence[Binding], joint: str = "") -> str:
    values = joint.join(f"<span>{to_mathml(binding_latex(b))}</span>" for b in bindings)
    return f'<p class="lead">{title}</p><div class="values">{values}</div>' * bool(values)


def _outcomes(outcomes: Sequence[Outcome]) -> str:
    """One card an outcome, so that they wrap on a narrow screen."""
    cards = []
    for outcome in outcomes:
        values = "".join(f"<div>{to_mathml(binding_latex(b))}</div>" for b in outcome.values)
        cards.append(f"<div>{values}<small>probability {outcome.probability}</small></div>")
    return f'<div class="outcomes">{"".join(cards)}</div>'


def _counterexample(example: Counterexample) -> str:
    return "".join(
        [
            _values("Counterexample", example.values) or '<p class="lead">Counterexample</p>',
            "<p>and, independently,</p>".join(map(_outcomes, example.distributions)),
            *(f"<p>{_message(law)}</p>" for law in example.laws),
            _values("At the outcome", example.realisation),
            _values("Gives", differing(example), f"<span>{contrast(example)}</span>"),
            f"<p>{_message(example.note)}</p>" * bool(example.note),
        ]
    )


def _repair(repair: Repair) -> str:
    (start, end), text = repair.changed, repair.latex
    new = escape(text[start:end]) or "‸"
    source = f"<code>{escape(text[:start])}<ins>{new}</ins>{escape(text[end:])}</code>"
    typeset = to_mathml(text, display=True)
    return (
        '<p class="lead">Did you mean</p>'
        + f"<p>{typeset}</p>" * typeset.startswith("<math")
        + f"<p>{source}<br>{_message(repair.description)}</p>"
    )
