"""Pictures of tables and of small move graphs."""

from __future__ import annotations

import io
import warnings
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from grundy.core.advice import never_advising
from grundy.core.budget import Budget
from grundy.core.errors import BadInput, needs_extra
from grundy.core.game import Game
from grundy.core.period import Period
from grundy.core.position import Position
from grundy.core.values import Quantity, check_quantity
from grundy.planning.sizes import Size
from grundy.questions.move_map import move_map
from grundy.questions.table import Tabulation, short_period, tabulate
from grundy.render.graph_plot import draw_graph
from grundy.render.palette import DRAWN, LOSING, PERIOD, WINNING, plain

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_DOTS = 4000
_DENSITY_COLUMNS, _DENSITY_ROWS = 900, 360
_MOST_LABELLED_CELLS = 21
_LARGEST_EXACT = 1 << 50


@never_advising("upto", "proved")
def plot(
    subject: Game | Position,
    size: Size | None = None,
    *,
    of: Quantity = "values",
    misere: bool = False,
    budget: Budget | None = None,
) -> Figure:
    """A Matplotlib figure: a game's table up to `size`, or the move graph of a small position.

    A game on a graph needs no size.
    """
    with needs_extra("plot", "plotting"):
        from grundy.render.figure import Picture
    budget, figure = budget or Budget(), Picture(figsize=(9, 4.4), dpi=110, layout="constrained")
    if isinstance(subject, Position) or (
        isinstance(subject, Game) and size is None and subject.space.listed is not None
    ):
        draw_graph(figure, move_map(subject, misere, budget))
        return figure
    check_quantity(of)
    table = tabulate(subject, size, of, misere, None, budget)
    if table.box is None or len(table.box) > 2:
        raise BadInput("a plot shows one coordinate or two; for more, use table")
    if max(side.stop for side in table.box) > _LARGEST_EXACT or table.cells.dtype == object:
        raise BadInput("a plot's axes can't tell such large numbers apart; use table")
    axes = figure.add_subplot()
    shown = f"misère {table.of}" if misere else table.of
    axes.set_title(plain(f"{subject.name:.60}: {shown}"), loc="left", fontweight="bold")
    for axis in axes.xaxis, axes.yaxis:
        axis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
        axis.set_major_formatter("{x:,.0f}")
    if len(table.box) == 2:
        figure.set_size_inches(6.8, 6)
        _heat_map(axes, table, *table.box)
    else:
        _against_size(axes, table, table.box[0])
        if table.of == "values":
            _mark_period(axes, table.period or short_period(subject, budget), table.box[0])
        axes.spines[["top", "right"]].set_visible(False)
    if axes.get_legend_handles_labels()[0]:
        figure.legend(loc="outside lower center", ncols=4, frameon=False)
    return figure


def picture_bytes(figure: Figure, form: str) -> bytes:
    file = io.BytesIO()
    # A name may have letters that the font lacks.
    with warnings.catch_warnings(action="ignore"):
        figure.savefig(file, format=form, metadata={"Date": None} if form == "svg" else None)
    return file.getvalue()


def _against_size(axes: Any, table: Tabulation, heaps: range) -> None:
    cells, top = table.cells, max(1, int(table.cells.max()))
    axes.set_xlabel("heap size")
    if table.of == "values":
        axes.set_ylabel("Grundy value")
    else:
        axes.set_yticks(range(top + 1), list("PND"[: top + 1]))
    if len(cells) <= _MOST_DOTS:
        dot = float(np.clip(3000 / len(cells), 4, 30))
        for chosen, colour, marker, label in (
            (cells > 0, WINNING, "o", "N-position"),
            (cells == 0, LOSING, "s", "P-position"),
        ):
            axes.scatter(
                heaps.start + np.flatnonzero(chosen),
                cells[chosen],
                dot,
                colour,
                marker=marker,
                linewidths=0,
                label=label,
                zorder=3,
            )
        axes.grid(axis="y", alpha=0.25)
        return
    # Too many for dots: shade each pixel by how many heaps fall in it.
    rows, edges = (
        min(top + 1, _DENSITY_ROWS),
        np.linspace(0, len(cells), _DENSITY_COLUMNS + 1).astype(int),
    )
    columns = [cells[start:stop].astype(np.int64) for start, stop in pairwise(edges)]
    density = np.array(
        [np.bincount(c[c >= 0] * rows // (top + 1), minlength=rows) for c in columns]
    ).T
    image = axes.imshow(
        np.ma.masked_equal(density, 0),
        cmap="viridis_r",
        norm="log",
        origin="lower",
        aspect="auto",
        interpolation="nearest",
        extent=(heaps.start, heaps.stop, -0.5, top + 0.5),
    )
    bar = axes.figure.colorbar(image, label="heaps with this value", pad=0.01, format="{x:,.0f}")
    bar.minorticks_off()
    losing = [
        heaps.start + edge
        for edge, column in zip(edges, columns, strict=False)
        if (column == 0).any()
    ]
    axes.scatter(
        losing,
        [0] * len(losing),
        14,
        LOSING,
        marker="s",
        linewidths=0,
        label="P-position",
        zorder=3,
    )
    axes.set_ylim(-0.5 - top / 40, top + 0.5)


def _mark_period(axes: Any, period: Period | None, heaps: range) -> None:
    if period is None:
        return
    limits = axes.get_xlim()
    if period.preperiod > heaps.start:
        axes.axvspan(
            0,
            period.preperiod,
            color="#888888",
            alpha=0.16,
            linewidth=0,
            label=f"preperiod {period.preperiod:,}",
        )
    first = (
        period.preperiod + max(0, heaps.start - period.preperiod) // period.length * period.length
    )
    rise = f", saltus {period.saltus}" if period.saltus else ""
    axes.axvspan(
        first,
        first + period.length,
        color=PERIOD,
        alpha=0.22,
        linewidth=0,
        label=f"period {period.length:,}{rise}",
    )
    starts = range(first, heaps.stop, period.length)
    for start in starts if len(starts) <= 40 else starts[:1]:
        axes.axvline(start, color=PERIOD, linewidth=0.8)
    axes.set_xlim(limits)


def _heat_map(axes: Any, table: Tabulation, rows: range, columns: range) -> None:
    cells, side = table.cells, max(len(rows), len(columns))
    extent = columns.start - 0.5, columns.stop - 0.5, rows.start - 0.5, rows.stop - 0.5
    square = side <= 4 * min(len(rows), len(columns))
    image = axes.imshow(
        np.ma.masked_less(cells, 0),
        cmap="Blues",
        origin="lower",
        extent=extent,
        interpolation="nearest",
        aspect="equal" if square else "auto",
        vmin=0,
        vmax=max(1, int(cells.max())) * (1.3 if table.of == "values" else 3),
    )
    axes.set(xlabel="second coordinate", ylabel="first coordinate")
    if table.of == "values":
        axes.figure.colorbar(image, label="Grundy value", shrink=0.8).ax.set_ylim(
            0, max(1, int(cells.max()))
        )
    marks = [(0, LOSING, "s", "P-position")]
    if table.of == "outcomes":
        marks.append((2, DRAWN, "D", "draw"))
    for cell, colour, marker, label in marks:
        row, column = np.nonzero(cells == cell)
        if len(row):
            axes.scatter(
                column + columns.start,
                row + rows.start,
                min(200, max(1.5, (250 / side) ** 2)),
                colour,
                marker=marker,
                linewidths=0,
                label=label,
                rasterized=len(row) > _MOST_DOTS,
            )
    if side <= _MOST_LABELLED_CELLS and table.of == "values":
        for (row, column), cell in np.ndenumerate(cells):
            dark = cell == 0 or cell > 0.75 * cells.max()
            text = str(cell) * bool(cell >= 0)
            axes.text(
                columns[column],
                rows[row],
                text,
                ha="center",
                va="center_baseline",
                fontsize=8,
                color="white" if dark else "black",
            )
