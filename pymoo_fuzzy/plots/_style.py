"""The look that all plots share, set on each Axes and never in rcParams."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from pymoo_fuzzy._utils.escaping import plot_text

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#F0E442", "#777777")
BLUE, RED = PALETTE[:2]
INK, MUTED, FAINT = "#222222", "#666666", "#E6E6E6"
SMALL = 8
LEGEND_LETTERS = 24
#: Where a line may end: before a space, or after an underscore or hyphen inside a name.
BREAK = re.compile(r"(?= )|(?<=\w[_-])(?=.)")
_MAX_LEGEND_ENTRIES = 16
_NOTE_LETTERS = 82
# The height of a line, and the width of a letter, of small text.
_LINE_INCHES, _LETTER_INCHES = 0.145, 0.066

Entry = tuple[Artist, object]


class ElasticFigure(Figure):
    """A figure outside pyplot that takes the size which its plot asks for."""


def prepare(ax: Axes | None, width: float = 7.2, height: float = 4.2) -> Axes:
    """Return `ax` in our style; without one, a new pyplot figure of this many inches."""
    if ax is None:
        from matplotlib import pyplot  # the report must work without it

        ax = pyplot.figure(figsize=(width, height), layout="constrained").add_subplot()
    elif isinstance(ax.figure, ElasticFigure):
        ax.figure.set_size_inches(width, height)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(MUTED)
    ax.tick_params(labelsize=SMALL, color=MUTED)
    ax.xaxis.label.set_fontsize(SMALL + 1)
    ax.yaxis.label.set_fontsize(SMALL + 1)
    ax.set_axisbelow(True)
    return ax


def prepare_bars(ax: Axes | None, names: list[str]) -> tuple[Axes, np.ndarray]:
    """Return an Axes with these names from top to bottom, and the place of each one's bar."""
    room = np.array([max(name.count("\n"), 1) + 1.3 for name in names])
    places = np.cumsum(room) - room / 2
    ax = prepare(ax, 6.6 + _LETTER_INCHES * longest_line(names), 2.1 + _LINE_INCHES * room.sum())
    ax.set_yticks(places, names)
    ax.set_ylim(room.sum() + 0.3, -0.3)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    return ax, places


def finish(ax: Axes, title: str, notes: Iterable[str] = (), legend: Sequence[Entry] = ()) -> Axes:
    """Add the title, the notes below and the legend beside. All three are plain text."""
    ax.set_title(wrapped(title, 50, 3), loc="left", fontsize=SMALL + 2, fontweight="bold")
    if note := "\n".join(wrapped(note, _NOTE_LETTERS, 6) for note in notes if note):
        place = {"xycoords": ("axes fraction", ax.xaxis.label), "textcoords": "offset points"}
        ax.annotate(note, (0, 0), (0, -6), va="top", fontsize=SMALL, color=MUTED, **place)  # type: ignore[arg-type]
    if legend:
        entries = list(legend[:_MAX_LEGEND_ENTRIES])
        if hidden := len(legend) - len(entries):
            entries.append((Patch(visible=False), f"and {hidden} more"))
        box = ax.legend(
            [handle for handle, _ in entries],
            [""] * len(entries),
            loc="upper left",
            bbox_to_anchor=(1.01, 1),
            frameon=False,
            fontsize=SMALL,
            labelspacing=0.35,
        )
        # Set afterwards, because matplotlib 3.9 drops a name that starts with an underscore.
        for text, (_, name) in zip(box.get_texts(), entries, strict=True):
            text.set_text(wrapped(name, LEGEND_LETTERS, 3))
    return ax


def class_colours(class_sizes: np.ndarray) -> np.ndarray:
    """Return RGB colours of shape (n_classes, 3): blue for the commonest, red for the rarest."""
    n_classes = len(class_sizes)
    if n_classes > len(PALETTE):
        # Steps of the golden ratio give neighbouring classes distant colours.
        return colormaps["viridis"](np.arange(n_classes) * 0.618 % 1 * 0.95)[:, :3]
    commonest, *others, rarest = np.argsort(-class_sizes, kind="stable")
    colours = np.empty((n_classes, 3))
    colours[[commonest, rarest, *others]] = to_rgba_array(PALETTE[:n_classes])[:, :3]
    return colours


def tinted(colours: np.ndarray, strength: float | np.ndarray) -> np.ndarray:
    """Mix RGB colours with white, which a strength of 0 gives."""
    return 1 - (1 - colours) * strength


def shortened(name: object, letters: int) -> str:
    """Return a name on one line, without its end if it has more than so many letters."""
    text = " ".join(str(name).split())
    return text if len(text) <= letters else f"{text[: letters - 1].rstrip()}…"


def wrapped(name: object, letters: int, lines: int = 1) -> str:
    """Return text that matplotlib shows as it is, within so many letters and lines."""
    rest, parts = " ".join(str(name).split()), list[str]()
    while len(rest) > letters and len(parts) < lines - 1:
        breaks = [found.start() for found in BREAK.finditer(rest[: letters + 1])]
        end = max(breaks, default=0) or letters
        parts.append(rest[:end])
        rest = rest[end:].lstrip()
    return plot_text("\n".join([*parts, shortened(rest, letters)]))


def longest_line(texts: Iterable[str]) -> int:
    """Return the number of letters in the longest line of these texts."""
    return max((len(line) for text in texts for line in text.split("\n")), default=0)
