"""The rules with their evidence, and each label in its feature's own units."""

from collections.abc import Sequence
from html import escape
from math import nan

import numpy as np
import pandas as pd

from pymoo_fuzzy._utils.escaping import latex_tabular, latex_text
from pymoo_fuzzy._utils.sections import figure_text, html_table, text_table
from pymoo_fuzzy._utils.text import class_text
from pymoo_fuzzy.fuzzy import wording
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.model.assessment import Assessment

_WEIGHTED = "The training rows had weights, which the rules and every share follow."
_CORNERS = ["starts", "full_from", "full_to", "ends"]
_LATEX_ROWS = 12


class Audit:
    """Tables for checking a model. Print it, show it in a notebook, or call `to_latex`.

    Attributes
    ----------
    rules : DataFrame
        Each rule's words, class and weight. On the real training rows, each counted by its
        firing: `coverage` (the share of rows), `precision` (the share of those in the rule's
        class) and `lift` (precision over that class's rate).
    labels : DataFrame
        Each numeric condition that a rule uses: its corners, which are NaN unless it is a
        trapezoid, and its meaning in words. The printed table leaves out those whose words already
        give their numbers.
    """

    def __init__(self, model: Assessment, class_order: Sequence[int] = ()) -> None:
        base = model.knowledge_base
        rates = model.class_sizes / model.class_sizes.sum()
        self.rules = pd.DataFrame(
            {
                "rule": [base.antecedent(rule) for rule in base.rules],
                "class": [base.classes[rule.consequent] for rule in base.rules],
                "weight": base.weights,
                "coverage": model.evidence.coverage,
                "precision": model.precisions,
                "lift": model.precisions / rates[base.consequents],
            },
            pd.RangeIndex(1, base.n_rules + 1),
        )
        rows = []
        for condition in base.conditions:
            partition = base.partitions[condition.feature]
            if meaning := condition.membership(partition).meaning():
                corners = condition.corners(partition) or [nan] * 4
                rows.append((partition.name, base.phrase(condition), *corners, meaning))
        self.labels = pd.DataFrame(rows, columns=["feature", "label", *_CORNERS, "meaning"])
        self._label_cells = [["feature", "label", "meaning"]]
        for condition, meaning in wording.label_meanings(base).items():
            name = base.partitions[condition.feature].name
            self._label_cells.append([name, base.phrase(condition), meaning])
        self._target = base.target
        self._weights = [wording.weight_text(base, rule, ".3f") for rule in base.rules]
        order = class_order or range(len(base.classes))
        sizes = (f"{model.class_rows[k]:,.0f} of {class_text(base.classes[k])}" for k in order)
        self._notes = [
            *wording.list_lines(base),
            *([wording.RAMPS] if any(c.has_own_numbers for c in base.conditions) else []),
            *([wording.INTERVALS] if base.curves else []),
            *wording.reasoning_lines(base),
            *_unknown_lines(base),
            f"Training rows: {', '.join(sizes)}. Coverage is a rule's mean firing on them.",
            *([_WEIGHTED] if is_weighted(model) else []),
        ]

    def to_latex(self) -> str:
        """Return a LaTeX fragment that needs no package."""
        notes = "\n".join(map(latex_text, self._notes))
        rules = _latex_table(self._rule_cells(), r"lp{0.3\linewidth}p{0.16\linewidth}rrrr")
        labels = _latex_table(self._label_cells, r"p{0.22\linewidth}lp{0.45\linewidth}")
        return "\n\n\\medskip\n".join(filter(None, [rules, rf"\noindent {notes}", labels])) + "\n"

    def to_html(self) -> str:
        """Return an HTML fragment."""
        notes = f"<p>{'<br>'.join(map(escape, self._notes))}</p>"
        blocks = [html_table(self._rule_cells()), notes, html_table(self._label_cells)]
        return "\n".join(blocks if self._label_cells[1:] else blocks[:2])

    _repr_html_ = to_html

    def __repr__(self) -> str:
        # The words go last, where their length does not push the figures apart.
        rules = [[name, *rest, words] for name, words, *rest in self._rule_cells()]
        blocks = [text_table(rules), "\n".join(self._notes), text_table(self._label_cells)]
        return "\n\n".join(blocks if self._label_cells[1:] else blocks[:2])

    def _rule_cells(self) -> list[list[str]]:
        cells = [["", "IF", f"THEN {self._target}", "weight", "coverage", "precision", "lift"]]
        for number, words, label, _, coverage, precision, lift in self.rules.itertuples():
            figures = figure_text(coverage), figure_text(precision), figure_text(lift, ".2f")
            cells.append([f"R{number}", words, str(label), self._weights[number - 1], *figures])
        return cells


def is_weighted(model: Assessment) -> bool:
    """Return whether the training rows had unequal relative weights."""
    return not np.allclose(model.class_sizes, model.class_rows)


def _unknown_lines(base: KnowledgeBase) -> list[str]:
    """Return what stands in for unknown values, condition by condition if that is shorter."""
    if not base.means:
        return ["A gap or an unknown category fails every condition on it."] if base.rules else []
    by_rule, *categories = wording.unknown_lines(base)
    degrees = (
        f"{base.describe(condition)}: {base.means.get(condition, 0):.4g}"
        for condition in base.conditions
    )
    return [min(by_rule, f"{wording.MEANS}{'; '.join(degrees)}.", key=len), *categories]


def _latex_table(cells: Sequence[Sequence[str]], layout: str) -> str:
    # A tabular cannot break across pages, nor a name at an underscore, unless it is helped to.
    heading, *rows = ([latex_text(cell) for cell in row] for row in cells)
    starts = range(0, len(rows), _LATEX_ROWS)
    tables = (latex_tabular([heading, *rows[i : i + _LATEX_ROWS]], layout) for i in starts)
    small = r"{\noindent\small\setlength{\tabcolsep}{3pt}%"
    return "\n\n".join(f"{small}\n{table}}}" for table in tables).replace(r"\_", r"\_\allowbreak{}")
