"""The plot of `qiaopin compare`. It is in English, since matplotlib brings no Chinese font."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from qiaopin.ime.comparison.results import FAMILIES, Result

_BEST, _OTHER = "#c2410c", "#7b93ad"
_ROW_INCHES = 0.24


def save_plot(results: Sequence[Result], file: Path) -> None:
    """A row of bar charts for each family: its measures, then training time and speed."""
    groups = {name: own for name in FAMILIES if (own := [r for r in results if r.family == name])}
    heights = [len(own) + 2.5 for own in groups.values()]
    figure = Figure((11, _ROW_INCHES * sum(heights)), layout="constrained")
    rows = figure.subfigures(len(groups), height_ratios=heights, squeeze=False)[:, 0]
    for row, (family, own) in zip(rows, groups.items(), strict=True):
        columns = [
            (title, [result.measures[place] for result in own], family != "lm")
            for place, title in enumerate(FAMILIES[family].measures)
        ]
        columns.append(("Training, s", [result.seconds for result in own], False))
        columns.append(("Thousand characters a second", [r.speed / 1000 for r in own], True))
        charts = row.subplots(1, len(columns), sharey=True)
        for chart, (title, values, more_is_better) in zip(charts, columns, strict=True):
            _draw_bars(chart, title, values, max(values) if more_is_better else min(values))
        charts[0].set_yticks(range(len(own)), [result.name for result in own], fontsize=9)
        charts[0].set_ylim(len(own) - 0.4, -0.6)
        charts[0].set_ylabel(FAMILIES[family].title, fontweight="bold")
    figure.savefig(file, dpi=100)


def _draw_bars(chart: Axes, title: str, values: list[float], best: float) -> None:
    colours = [_BEST if value == best else _OTHER for value in values]
    bars = chart.barh(range(len(values)), values, color=colours)
    labels = [
        f"{value:,.0f}" if value >= 100 else f"{value:.{2 - (value >= 1)}f}" for value in values
    ]
    chart.bar_label(bars, labels, padding=3, fontsize=8)
    chart.set_title(title, fontsize=10, loc="left")
    chart.set_xlim(0, 1.25 * max(values) or 1)
    chart.set_xticks([])
    chart.tick_params(length=0)
    chart.spines[["top", "right", "bottom"]].set_visible(False)
