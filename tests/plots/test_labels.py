from dataclasses import replace

import numpy as np
import pytest
from matplotlib.patches import StepPatch

from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier, IntervalClassifier
from pymoo_fuzzy.fuzzy.partitions import NumericPartition
from pymoo_fuzzy.plots import plot_labels


def curves(ax, kind):
    return [line.get_data() for line in ax.lines if line.get_label() == kind]


def test_labels_are_drawn_before_and_after_tuning(written, ax):
    plot_labels(written(), "a_b%", ax=ax)
    (at_most_medium, high), (before,) = curves(ax, "used by a rule"), curves(ax, "before tuning")
    assert np.interp([0, 5, 7.5], *at_most_medium) == pytest.approx([1, 1, 0.5])
    assert np.interp([6, 8.5], *high) == pytest.approx([0, 0.5])
    assert np.interp([5, 7.5, 10], *before) == pytest.approx([0, 0.5, 1])
    assert not ax.collections
    assert [text.get_text() for text in ax.texts] == ["Low", "at most Medium", "High"]


def test_ramps_and_bands_are_drawn_with_their_own_numbers_and_no_labels(written, ax):
    rules = ["IF a_b% is low (3 to 1) THEN _bad", "IF a_b% is medium (2 to 4; 20 to 6) THEN _bad"]
    plot_labels(written(rules), "a_b%", ax=ax)
    low, band = curves(ax, "used by a rule")
    assert np.interp([1, 1.5, 3], *low) == pytest.approx([1, 0.75, 0])
    assert np.interp([2, 3, 5, 13, 20], *band) == pytest.approx([0, 0.5, 1, 0.5, 0])
    assert [" ".join(text.get_text().split()) for text in ax.texts] == [
        "low (3 to 1)",
        "medium (2 to 4; 20 to 6)",
    ]


def test_an_experts_trapezoids_replace_the_triangles(written, ax):
    shapes = (-np.inf, -np.inf, 1, 2), (1, 3, 7, 8), (9, 10, np.inf, np.inf)
    expert = NumericPartition("a_b%", ("Low", "Medium", "High"), (0, 5, 10), shapes=shapes)
    model = written(
        ["IF a_b% is Medium THEN _bad"],
        lambda base: replace(base, partitions=(expert, *base.partitions[1:])),
    )
    (medium,) = curves(plot_labels(model, "a_b%", ax=ax), "used by a rule")
    assert np.interp([1, 2, 3, 7, 7.5], *medium) == pytest.approx([0, 0.5, 1, 1, 0.5])


@pytest.mark.parametrize("construction", ["stretch", "tizhoosh"])
@pytest.mark.parametrize("label", ["Medium", "high (2 to 7)"])
def test_the_middle_of_a_band_is_what_plain_interval_matching_uses(
    label, construction, written, table, ax
):
    rules = written([f"IF =1+1 is {label} THEN _bad"]).knowledge_base_
    plain = FuzzyRuleClassifier(initial_rules=rules)
    model = IntervalClassifier(plain, None, construction=construction).fit(*table)
    plot_labels(model, "=1+1", ax=ax)
    outline = ax.collections[0].get_paths()[0].vertices
    ((x, drawn),) = curves(ax, "matching degree")
    middles = [np.mean(np.unique(outline[outline[:, 0] == value, 1])) for value in x]
    assert drawn == pytest.approx(model.knowledge_base_.memberships(np.tile(x, (4, 1)).T)[0])
    assert middles == pytest.approx(drawn, abs=0.025)  # the model's curve is tabulated


def test_histograms_hold_each_class_even_on_a_feature_that_no_rule_uses(written, table, ax):
    X, y = table
    plot_labels(written(), 3, X, y, ax)
    outlines = [p for p in ax.patches if isinstance(p, StepPatch) and not p.get_fill()]
    for label, outline in zip(["$ok$", "_bad"], outlines, strict=True):
        heights, edges, _ = outline.get_data()
        counts = np.histogram(X.iloc[:, 3][y == label], edges)[0]
        assert heights / heights.max() == pytest.approx(counts / counts.max())


def test_an_outlier_and_gaps_are_counted_and_leave_the_axis_alone(written, table, ax, words):
    X = table[0].copy()
    X.loc[9, "=1+1"] = 1e12
    plot_labels(written(), "=1+1", X, table[1], ax)
    assert ax.get_xlim()[1] < 11
    assert "1 row beyond the axis, 5 rows with no value" in words(ax)


def test_a_rare_class_in_the_far_tail_of_a_million_rows_stays_in_view(ax):
    X = np.random.default_rng(0).normal(size=(1_000_000, 1))
    y = np.arange(len(X)) < 20
    X[y] += 100
    plot_labels(ChiClassifier().fit(X[:100], y[:100]), 0, X, y, ax)
    assert ax.get_xlim()[1] > X.max()


def test_whole_numbers_get_one_bin_each(ax):
    X, y = np.arange(800).reshape(-1, 1) % 8, np.arange(800) % 8 > 5
    plot_labels(ChiClassifier().fit(X, y), 0, X, ax=ax)
    heights, edges, _ = ax.patches[0].get_data()
    assert edges[:9].tolist() == (np.arange(9) - 0.5).tolist()
    assert len(set(heights[:8])) == 1


def test_categories_show_each_class_share(written, table, ax):
    X, y = table
    plot_labels(written(), "<b>", X, y, ax)
    names = [(text.get_text(), text.get_fontweight()) for text in ax.get_yticklabels()]
    assert names == [(r"\$x\$", "bold"), ("_hidden", "normal"), ("(missing)", "normal")]
    bad = X["<b>"][y == "_bad"]
    shares = [(bad == "$x$").mean(), (bad == "_hidden").mean(), bad.isna().mean()]
    assert [bar.get_width() for bar in ax.containers[1]] == pytest.approx(shares)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == [r"\$ok\$", "_bad"]


def test_bad_input_is_named(written, table):
    X, y = table
    for arguments, message in [
        (("a_b",), r"no feature 'a_b'; the nearest are \['a_b%'"),
        ((4,), "from 0 to 3"),
        ((0, None, y), "without X"),
        ((0, X, y[:5]), "300 rows, but y has 5"),
        ((0, X, y.replace("_bad", "worse")), "y holds 'worse'"),
        ((3, X.iloc[:, :3]), "needs the columns"),
    ]:
        with pytest.raises(ValueError, match=message):
            plot_labels(written(), *arguments)
    with pytest.raises(ValueError, match="'x1' has no labels"):
        plot_labels(ChiClassifier().fit([[0, 1], [1, 1]], [0, 1]), 1)
