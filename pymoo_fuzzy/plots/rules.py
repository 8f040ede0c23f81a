"""The rule base as a grid of rules and features."""

from collections import Counter

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle

from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.partitions import NumericPartition, Partition
from pymoo_fuzzy.fuzzy.rules import Condition
from pymoo_fuzzy.plots import _inputs, _style
from pymoo_fuzzy.plots._style import INK, SMALL, counted, shortened, wrapped

_MOST_RULES, _MOST_FEATURES = 16, 24
_COLUMN_INCHES, _ROW_INCHES, _LEAST_GRID_INCHES = 0.68, 0.42, 4.6
_LETTERS_PER_INCH = 14


def plot_rules(model: RuleClassifier, ax: Axes | None = None) -> Axes:
    """Plot the rules as columns and their features as rows, in the colours of the classes.

    Of more than 16 rules, each class's strongest by weight × coverage are shown, and of their
    features at most 24.

    Parameters
    ----------
    model : fitted classifier
    ax : Axes, optional
        Where to draw; by default, a new pyplot figure that fits the grid.

    Returns
    -------
    Axes
    """
    base = _inputs.knowledge_base(model)
    if not base.rules:
        ax = _style.prepare(ax, height=1.2)
        ax.set_axis_off()
        return _style.finish(ax, f"No rules: {base.target} is always {base.default_class}")
    strengths = _inputs.rule_strengths(model)
    shown = _strongest(base, strengths)
    part = base.with_rules(base.rules[index] for index in shown)
    features = _inputs.ranked_features(part, strengths[shown])[:_MOST_FEATURES]
    names = [wrapped(base.partitions[feature].name, 26, 2) for feature in features]
    classes = np.unique(part.consequents)
    grid = max(_COLUMN_INCHES * len(shown), _LEAST_GRID_INCHES)
    beside = 0.065 * (_longest(names) + _longest([shortened(c, 24) for c in base.classes])) + 1
    height = max(_ROW_INCHES * len(features), 0.18 * len(classes))
    ax = _style.prepare(ax, grid + beside, height + 1.6)

    colours = _style.class_colours(len(base.classes))
    letters, headings = int(_LETTERS_PER_INCH * grid / len(shown)), []
    for column, (index, rule) in enumerate(zip(shown, part.rules, strict=True)):
        for row, feature in enumerate(features):
            partition = base.partitions[feature]
            if terms := [labels for used, labels in rule.conditions if used == feature]:
                _draw_cell(ax, column, row, partition, terms, colours[rule.consequent], letters)
        then = wrapped(base.classes[rule.consequent], letters)
        headings.append(f"R{index + 1}\n{then}\n{rule.weight:.3g}")
    ax.set_xticks(range(len(shown)), headings)
    ax.set_yticks(range(len(features)), names)
    ax.set(xlim=(-0.5, len(shown) - 0.5), ylim=(len(features) - 0.5, -0.5))
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    ax.grid(color=_style.FAINT)

    title = f"{counted(base.n_rules, 'rule')} for {shortened(base.target, 30)}"
    notes = ["Each column is a rule, under its class and weight. Strips run from low to high."]
    if len(shown) < base.n_rules:
        title = f"The strongest {len(shown)} of {title}"
        notes.append("Classes take turns to show their strongest rule by weight × coverage.")
    if hidden := len(part.used_features) - len(features):
        notes.append(f"Their conditions on {counted(hidden, 'more feature')} are not shown.")
    legend = [(Patch(color=colours[k]), base.classes[k]) for k in classes]
    return _style.finish(ax, title, notes, legend)


def _strongest(base: KnowledgeBase, strengths: np.ndarray) -> list[int]:
    """Return the rules to show, by class. Taking turns keeps a rare class in the picture."""
    taken, turns = Counter[int](), {}
    for index in np.argsort(-strengths, kind="stable").tolist():
        turns[index] = taken[base.rules[index].consequent]
        taken[base.rules[index].consequent] += 1
    shown = sorted(turns, key=lambda index: turns[index])[:_MOST_RULES]
    return sorted(shown, key=lambda index: (base.rules[index].consequent, index))


def _draw_cell(
    ax: Axes,
    column: int,
    row: int,
    partition: Partition,
    terms: list[tuple[int, ...]],
    colour: np.ndarray,
    letters: int,
) -> None:
    left, width = column - 0.47, 0.94
    ax.add_patch(Rectangle((left, row - 0.45), width, 0.9, color=_style.tinted(colour, 0.18), lw=0))
    words = " and ".join(Condition(0, labels).describe(partition) for labels in terms)
    text = wrapped(words, letters, 2)
    ax.text(column, row - 0.06, text, ha="center", va="center", fontsize=SMALL - 1, color=INK)
    if isinstance(partition, NumericPartition) and all(terms):
        step = width / len(partition.labels)
        boxes = [(left + step * label, step) for label in range(len(partition.labels))]
        fills = [
            colour if all(label in labels for labels in terms) else _style.tinted(colour, 0.3)
            for label in range(len(boxes))
        ]
        ax.broken_barh(boxes, (row + 0.31, 0.14), facecolors=fills, edgecolor="white", lw=0.5)


def _longest(texts: list[str]) -> int:
    return max(len(line) for text in texts for line in text.split("\n"))
