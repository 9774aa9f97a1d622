"""What all figures share: style, text that stays text, and the caveats in the corner."""

import io
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from idsbench.reporting.page import Picture

COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333", "#8c6d31"]
STYLE: Any = {
    "text.parse_math": False,
    "font.size": 9,
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": cycler(linestyle=["-", "--", ":"]) * cycler(color=COLOURS),
    "legend.frameon": False,
    "legend.fontsize": 8,
}


@dataclass(frozen=True)
class Sketch:
    name: str
    caption: str
    draw: Callable[..., None]  # Takes one set of axes for each panel.
    panels: int = 1
    size: tuple[float, float] = (5.3, 3.6)


def rendered(sketches: list[Sketch], caveats: list[str]) -> list[Picture]:
    pictures = []
    # The font lacks some scripts' glyphs; the tables beside the figures have them.
    with matplotlib.rc_context(STYLE), warnings.catch_warnings(action="ignore", category=UserWarning):
        for sketch in sketches:
            figure, png, pdf = Figure(figsize=sketch.size, dpi=150), io.BytesIO(), io.BytesIO()
            sketch.draw(*figure.subplots(1, sketch.panels, squeeze=False)[0])
            figure.text(0.995, 0.995, "; ".join(caveats), ha="right", va="top", color="#b3261e", fontsize=7)
            figure.tight_layout(rect=(0, 0, 1, 0.975))
            figure.set_layout_engine(None)  # Else saving draws it all twice.
            figure.savefig(png, format="png", pil_kwargs={"compress_level": 3})
            figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
            pictures.append(Picture(sketch.name, sketch.caption, png.getvalue(), pdf.getvalue()))
    return pictures


def short(name: str, most: int = 46) -> str:
    return name if len(name) <= most else name[: most // 2 - 1] + "…" + name[-most // 2 :]


def legend(axes: Any, beside: bool = False, most_letters: int = 46) -> None:
    """Of the labelled lines, outside the axes. Matplotlib would skip a name such as `_dos`."""
    lines = [line for line in axes.lines if not line.get_label().startswith("_child")][:24]
    names = [short(line.get_label(), most_letters) for line in lines]
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1.01, 1)}
    if not beside:
        letters = 13 * axes.figure.get_figwidth()
        columns = max(1, int(letters // (8 + max(map(len, names), default=0))))
        place = {"loc": "lower left", "bbox_to_anchor": (0, 1), "ncols": columns, "borderaxespad": 0.2}
    if lines:
        axes.legend(lines, names, **place)


def logarithmic(axes: Any, side: str, pattern: str = "{:g}", factor: float = 1) -> None:
    """With plain tick labels, as the usual ones are mathematical text."""
    axes.set(**{f"{side}scale": "log"})
    axis, (low, high) = getattr(axes, f"{side}axis"), getattr(axes, f"get_{side}lim")()
    if high < 100 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter(FuncFormatter(lambda value, _: pattern.format(value * factor)))
    axis.set_minor_locator(NullLocator())


def detection_axes(axes: Any) -> None:
    axes.set(xlabel="False-alarm rate", ylabel="Detection rate", xlim=(1e-4, 1), ylim=(0, 1.02))
    logarithmic(axes, "x", "{:g}%", 100)


def heat_map(
    axes: Any, shades: np.ndarray, rows: Sequence[str], columns: Sequence[str], scale: str, cells: Any = None
) -> None:
    """`shades` run from 0 to 1, and `scale` says what they are. `cells` are written in if they fit."""
    image = axes.imshow(shades, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="none")
    if scale:
        bar = axes.figure.colorbar(
            image, cax=axes.inset_axes((1.02, 0, 0.025, 1)), label=scale, ticks=[0, 0.5, 1]
        )
        bar.outline.set_visible(False)
    if len(rows) <= 40:
        axes.set_yticks(range(len(rows)), [short(name) for name in rows])
    if len(columns) <= 100:
        labels = [short(name, 24) for name in columns]
        axes.set_xticks(
            range(len(columns)), labels, rotation=45, ha="right", fontsize=8 if len(columns) < 45 else 5.5
        )
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    if cells is not None and len(columns) <= 12:
        for (row, column), shade in np.ndenumerate(shades):
            colour = "white" if shade > 0.55 else "black"
            axes.text(
                column,
                row,
                cells[row][column],
                ha="center",
                va="center",
                color=colour,
                fontsize=7,
                in_layout=False,
            )
