"""Plots of other memberships and reasonings than the default ones."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from pymoo_fuzzy import ChiClassifier, Labels, plots
from pymoo_fuzzy.report import html_report

X = pd.DataFrame(np.random.default_rng(0).uniform(0, 10, (150, 2)), columns=["x", "z"])
y = X["x"] + X["z"] / 2 > 9
FUNCTIONS = {"small": lambda x: expit(4 - x), "large": lambda x: expit(x - 6)}
GAUSSIANS = Labels(features={"x": {"small": 0, "middling": 4, "large": 8}}, shape="gaussian")


@pytest.mark.parametrize(
    ("labels", "shapes"),
    [
        (Labels(features={"x": FUNCTIONS}), FUNCTIONS.values()),
        (
            GAUSSIANS,  # neighbours cross at one half, 2 away from their peaks
            [
                lambda x: 0.5 ** ((x.clip(min=0) / 2) ** 2),
                lambda x: 0.5 ** (((x - 4) / 2) ** 2),
                lambda x: 0.5 ** (((x.clip(max=8) - 8) / 2) ** 2),
            ],
        ),
    ],
)
def test_curved_labels_are_drawn_by_their_degrees(labels, shapes, ax):
    plots.plot_labels(ChiClassifier(n_labels=labels).fit(X, y), "x", X, y, ax)
    lines = [line.get_data() for line in ax.lines if line.get_label() == "used by a rule"]
    for (x, degrees), shape in zip(lines, shapes, strict=True):
        assert degrees == pytest.approx(shape(x), abs=1e-7)


def test_a_gaussian_is_named_at_its_peak_and_its_tails_leave_the_axis_alone(ax):
    plots.plot_labels(ChiClassifier(n_labels=GAUSSIANS).fit(X, y), "x", X, y, ax)
    assert [line.get_xdata()[0] for line in ax.lines[-3:]] == [0, 4, 8]
    assert ax.get_xlim() == pytest.approx((0, 10), abs=1.5)


def test_a_strip_darkens_with_the_degree(ax):
    model = ChiClassifier(n_labels=Labels(features={"x": FUNCTIONS})).fit(X[["x"]], X["x"] > 5)
    small, large = (
        strip.get_facecolors().sum(1) for strip in plots.plot_rules(model, ax).collections
    )
    assert (np.diff(small) > 0).all()
    assert (np.diff(large) < 0).all()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"n_labels": GAUSSIANS, "reasoning": "choquet"}, "Choquet integral"),
        (
            {"n_labels": Labels(features={"x": FUNCTIONS}), "reasoning": lambda s: s.mean(0)},
            "large",
        ),
    ],
)
def test_the_report_and_an_explanation_are_drawn(options, words, ax):
    model = ChiClassifier(random_state=0, **options).fit(X, y)
    page = html_report(model, X, y)
    for text in (words, "Labels of x", "The effect of x on risk", "Predicted class"):
        assert text in page
    bars = plots.plot_explanation(model, X.iloc[0], ax).containers[0]
    shares = model.explain(X[:1]).features.iloc[0]
    assert sorted(bar.get_width() for bar in bars) == pytest.approx(sorted(shares))
