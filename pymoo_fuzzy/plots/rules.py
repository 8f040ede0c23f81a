"""The rule base as a grid of rules and features."""

from collections import Counter
from collections.abc import Collection
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle

from pymoo_fuzzy._utils.text import counted
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.fuzzy import wording
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.partitions import Partition
from pymoo_fuzzy.fuzzy.rules import AnyCondition, plain_parts
from pymoo_fuzzy.plots import _inputs, _style
from pymoo_fuzzy.plots._style import INK, SMALL, longest_line, wrapped

_MAX_RULES, _MAX_FEATURES = 16, 24
_MIN_COLUMN_INCHES, _MIN_GRID_INCHES, _LINE_INCHES = 0.68, 4.6, 0.125
_LETTERS_PER_INCH = 15
# Columns widen until each cell's words fit on two lines, but hold no more letters than this.
_MAX_LETTERS = 15
_MAX_CELL_LINES = 6
# A strip of more boxes than this is drawn without lines between them.
_MAX_SEPARATE_BOXES = 16


def plot_rules(model: RuleClassifier, ax: Axes | None = None) -> Axes:
    """Plot the rules as columns and their features as rows, in the colours of the classes.

    Of more than 16 rules, each class's strongest by weight × coverage are shown, and of their
    features at most 24.

    Parameters
    ----------
    model : fitted classifier
    ax : Axes, optional
        Where to draw; by default, a new pyplot figure that fits the grid.
    """
    base = _inputs.knowledge_base(model)
    if not base.rules:
        ax = _style.prepare(ax, height=1.2)
        ax.set_axis_off()
        return _style.finish(ax, f"No rules: {base.target} is always {base.default_class}")
    strengths = _inputs.rule_strengths(model)
    shown = _strongest(base, strengths, model.fitted_.class_order)
    part = base.with_rules(base.rules[index] for index in shown)
    features = _inputs.ranked_features(part, strengths[shown])[:_MAX_FEATURES]
    names = [wrapped(base.partitions[feature].name, 28, 4) for feature in features]
    cells = {
        (row, column): conditions
        for row, feature in enumerate(features)
        for column, rule in enumerate(part.rules)
        if (conditions := [c for c in rule.conditions if c.feature == feature])
    }
    words = {
        (row, column): " and ".join(base.phrase(c) for c in conditions)
        for (row, column), conditions in cells.items()
    }
    grid = _grid_inches(words.values(), len(shown))
    letters = int(_LETTERS_PER_INCH * grid / len(shown))
    words = {place: _cell_text(text, letters) for place, text in words.items()}

    # The vertical unit is one line of text, and each row gets the lines that its words need.
    heights = np.array([name.count("\n") + 2.6 for name in names])
    for (row, _), text in words.items():
        heights[row] = max(heights[row], text.count("\n") + 2.6)
    middles = heights.cumsum() - heights / 2
    classes, colours = _inputs.in_class_order(model, part.consequents), _inputs.class_colours(model)
    legend_names = [wrapped(base.classes[k], _style.LEGEND_LETTERS, 3) for k in classes]
    beside = 0.065 * (longest_line(names) + longest_line(legend_names)) + 1
    height = max(_LINE_INCHES * heights.sum(), 0.18 * len(classes))
    ax = _style.prepare(ax, grid + beside, height + 1.7)

    for (row, column), conditions in cells.items():
        colour = colours[part.rules[column].consequent]
        box = Rectangle(
            (column - 0.47, middles[row] - heights[row] / 2 + 0.15), 0.94, heights[row] - 0.3
        )
        ax.add_patch(box).set(color=_style.tinted(colour, 0.18), linewidth=0)
        place = {"ha": "center", "va": "center", "fontsize": SMALL - 1, "color": INK}
        ax.text(column, middles[row] - 0.2, words[row, column], place)
        _draw_strip(ax, box, base.partitions[features[row]], conditions, colour)
    headings = [
        f"R{index + 1}\n{wrapped(base.classes[rule.consequent], letters, 3)}\n{rule.weight:.3g}"
        for index, rule in zip(shown, part.rules, strict=True)
    ]
    ax.set_xticks(range(len(shown)), headings)
    ax.set_yticks(middles, names)
    ax.set(xlim=(-0.5, len(shown) - 0.5), ylim=(heights.sum(), 0))
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    ax.grid(color=_style.FAINT)

    title, notes = _captions(base, part, len(features))
    legend = [(Patch(color=colours[k]), base.classes[k]) for k in classes]
    return _style.finish(ax, title, notes, legend)


def _grid_inches(texts: Collection[str], n_columns: int) -> float:
    """Return a width at which the cells' texts wrap between words."""
    pieces = [piece for text in texts for piece in _style.BREAK.split(text)]
    letters = min(max(longest_line(texts) * 0.7, longest_line(pieces) + 0.5), _MAX_LETTERS)
    return max(max(letters / _LETTERS_PER_INCH, _MIN_COLUMN_INCHES) * n_columns, _MIN_GRID_INCHES)


def _captions(base: KnowledgeBase, shown: KnowledgeBase, n_features: int) -> tuple[str, list[str]]:
    """Return the title and the notes, which say what is left out."""
    title = f"{counted(base.n_rules, 'rule')} for {base.target}"
    notes = ["Each column is a rule, under its class and weight. Strips run from low to high."]
    if any(part.has_own_numbers for c in shown.conditions for part in plain_parts(c)):
        notes.append(wording.RAMPS)
    if shown.n_rules < base.n_rules:
        title = f"The strongest {shown.n_rules} of {title}"
        notes.append("Classes take turns to show their strongest rule by weight × coverage.")
    if hidden := len(shown.used_features) - n_features:
        notes.append(f"Their conditions on {counted(hidden, 'more feature')} are not shown.")
    return title, notes


def _strongest(base: KnowledgeBase, strengths: np.ndarray, order: tuple[int, ...]) -> list[int]:
    """Return the rules to show, by class. Taking turns keeps a rare class in the picture."""
    taken, turns = Counter[int](), {}
    for index in np.argsort(-strengths, kind="stable").tolist():
        turns[index] = taken[base.rules[index].consequent]
        taken[base.rules[index].consequent] += 1
    shown = sorted(turns, key=lambda index: turns[index])[:_MAX_RULES]
    return sorted(shown, key=lambda index: (order.index(base.rules[index].consequent), index))


def _cell_text(words: str, letters: int) -> str:
    """Wrap a condition's words, with the numbers of a ramp on a line of their own."""
    if len(words) <= letters:
        return wrapped(words, letters)
    first, bracket, rest = words.partition(" (")
    if not bracket or len(first) > letters:
        return wrapped(words, letters, _MAX_CELL_LINES)
    return f"{wrapped(first, letters)}\n{wrapped(f'({rest}', letters, _MAX_CELL_LINES - 1)}"


def _draw_strip(
    ax: Axes, cell: Rectangle, partition: Partition, conditions: list[AnyCondition], colour: Any
) -> None:
    """Shade a strip, from low to high, by how far numeric conditions hold."""
    if not partition.numeric or any(c.asks_if_missing for c in conditions):
        return
    shapes = [condition.membership(partition, tuned=False) for condition in conditions]
    knots = np.union1d(partition.peaks, np.concatenate([s.knots(partition.peaks) for s in shapes]))
    degrees = np.min([shape.degrees(knots) for shape in shapes], axis=0)
    fills = _style.tinted(colour, 0.3 + 0.7 * degrees[:, None])
    edges = "white" if len(knots) <= _MAX_SEPARATE_BOXES else "face"
    step = cell.get_width() / len(knots)
    boxes = [(cell.get_x() + step * position, step) for position in range(len(knots))]
    bottom = cell.get_y() + cell.get_height() - 0.45
    ax.broken_barh(boxes, (bottom, 0.45), facecolors=fills, edgecolor=edges, linewidth=0.5)
