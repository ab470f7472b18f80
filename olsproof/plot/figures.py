"""Draw pictures with matplotlib. The claim and the simulation differ in line, not just colour."""

from __future__ import annotations

from collections.abc import Sequence
from io import BytesIO
from textwrap import fill

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from olsproof.plot.pictures import Curve, Panel, Sampling
from olsproof.report.maths.unicode import to_unicode
from olsproof.verdicts import Binding

_BARS, _SIMULATED, _CLAIMED = "#b9d3e6", "#1f5f8b", "#c2410c"
_MOST_ENTRIES_SHOWN = 4
# Without dates, and with fixed ids, the same picture is the same file.
_METADATA: dict[str, dict[str, None]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}


def rendered(picture: Sampling | Curve, form: str, verdict: str) -> bytes:
    """The file's content. `verdict` is that of the step, and comes from the checker."""
    with rc_context({"text.parse_math": False, "text.usetex": False, "svg.hashsalt": "olsproof"}):
        figure = _sampling(picture, verdict) if isinstance(picture, Sampling) else _curve(picture)
        for axes in figure.axes:
            axes.spines[["top", "right"]].set_visible(False)
        content = BytesIO()
        figure.savefig(content, format=form, dpi=130, metadata=_METADATA[form])
    return content.getvalue()


def _figure(width: float, title: str, caption: str) -> Figure:
    figure = Figure(figsize=(width, 3.9), layout="constrained")
    figure.suptitle(fill(title, int(width * 9)), fontsize=13)
    figure.supxlabel(fill(caption, int(width * 14)), fontsize=8.5, color="#555555")
    return figure


def _sampling(picture: Sampling, verdict: str) -> Figure:
    panels = picture.panels
    caption = (
        f"{len(panels[0].draws):,} draws{_setting(picture.values, ' with ')}. "
        f"A simulation decides nothing. The checker's verdict on this step: {verdict}."
    )
    figure = _figure(max(6.4, 2.9 * len(panels)), to_unicode(picture.claim), caption)
    for axes, panel in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        _histogram(axes, panel)
    return figure


def _histogram(axes: Axes, panel: Panel) -> None:
    draws = panel.draws
    low, high = np.quantile(draws, [0.003, 0.997])  # heavy tails would flatten the rest
    if np.isclose(low, high):
        low, high = low - 1, high + 1
    edges = np.linspace(low, high, 46)
    heights = np.histogram(draws, edges)[0] / (len(draws) * (edges[1] - edges[0]))
    axes.stairs(heights, edges, fill=True, color=_BARS, label="simulated" * bool(panel.density))
    top, mean = heights.max(), draws.mean()
    if panel.density:
        points = np.linspace(low, high, 300)
        density = panel.density(points)
        axes.plot(points, density, "--", color=_CLAIMED, linewidth=2, label="claimed density")
        top = max(top, min(density.max(), 3 * top))
    if panel.mean is not None:
        axes.vlines(mean, 0, 1.1 * top, _SIMULATED, label=f"simulated mean {mean:.3g}")
        label = f"claimed mean {panel.mean:.3g}"
        axes.vlines(panel.mean, 0, 1.1 * top, _CLAIMED, "dashed", label=label, linewidth=2)
    if panel.variance is not None:
        _spread(axes, mean, draws.var(), 0.5 * top, "simulated", f"{_SIMULATED} -")
        _spread(axes, mean, panel.variance, 0.4 * top, "claimed", f"{_CLAIMED} --")
    axes.set(xlabel=fill(to_unicode(panel.name), 40), yticks=[], ylim=(0, 1.45 * top))
    axes.spines["left"].set_visible(False)
    axes.legend(frameon=False, fontsize=8.5, loc="upper center")


def _spread(axes: Axes, mean: float, variance: float, height: float, word: str, pen: str) -> None:
    """A bar that reaches one standard deviation to each side."""
    colour, line = pen.split()
    reach = np.sqrt(max(variance, 0.0))
    label = f"{word} variance {variance:.3g} (±1 s.d.)"
    axes.plot([mean - reach, mean + reach], [height] * 2, f"|{line}", color=colour, label=label)


def _curve(picture: Curve) -> Figure:
    formula, parameter = to_unicode(picture.formula), to_unicode(picture.parameter)
    figure = _figure(6.4, f"{formula}  as {parameter} moves", _setting(picture.values, "Held: "))
    axes = figure.subplots()
    sparse = bool(np.all(picture.points == picture.points.round()))
    axes.plot(
        picture.points, picture.heights, "o-" if sparse else "-", color=_SIMULATED, markersize=3
    )
    axes.set(xlabel=parameter, ylabel=fill(to_unicode(picture.name), 30))
    axes.grid(alpha=0.25)
    if np.nanmin(picture.heights) >= 0:
        axes.set_ylim(bottom=0)
    return figure


def _setting(values: Sequence[Binding], lead: str) -> str:
    texts = []
    for binding in values:
        name, rows = to_unicode(binding.name), binding.value
        cells = ", ".join(str(cell).replace("-", "−") for row in rows for cell in row)
        if len(rows[0]) > 1 or len(rows) > _MOST_ENTRIES_SHOWN:
            texts.append(f"one fixed {len(rows)} × {len(rows[0])} {name}")
        else:
            texts.append(f"{name} = {cells if len(rows) == 1 else f'({cells})'}")
    return lead * bool(texts) + ", ".join(texts)
