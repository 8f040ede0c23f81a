import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from pymoo_fuzzy import ChiClassifier, plots
from pymoo_fuzzy.report import html_report

ORDER = ["low", "medium", "high"]
X = pd.DataFrame(np.random.default_rng(0).random((200, 2)), columns=["a", "b"])
y = pd.cut(X["a"], [0, 0.5, 0.8, 1], labels=ORDER).rename("grade")


@pytest.fixture(scope="module")
def model():
    return ChiClassifier(5).fit(X[:100], y[:100])


def test_tables_keep_the_order_and_predictions_stay_sorted(model):
    found = model.validate(X[100:], y[100:])
    expected = pd.crosstab(y[100:].to_numpy(), model.predict(X[100:])).loc[ORDER, ORDER]
    assert (
        list(found.confusion) == list(found.confusion.index) == list(found.classes.index) == ORDER
    )
    np.testing.assert_array_equal(found.confusion, expected)
    assert found.classes["rows"].tolist() == expected.sum(axis=1).tolist()
    agreement = model.stability(X[:100], y[:100], n_resamples=2).agreement
    assert list(agreement)[1:] == [f"predicted_{label}" for label in ORDER]
    assert list(model.classes_) == sorted(ORDER)


def test_legends_keep_the_order(model):
    for plot, *given in [
        (plots.plot_rules,),
        (plots.plot_labels, "a", X, y),
        (plots.plot_surface, X, y),
    ]:
        legend = plot(model, *given, ax=Figure().add_subplot()).get_legend()
        assert [text.get_text() for text in legend.get_texts()][-3:] == ORDER


def test_the_report_keeps_the_order(model):
    page, sizes = html_report(model, X, y), y[:100].value_counts(sort=False)
    assert ", ".join(f"{n} of {label}" for label, n in sizes.items()) in page
    assert ", ".join(f"{n} of {label} ({n:.1f}%)" for label, n in sizes.items()) in page
