import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy import ChiClassifier
from pymoo_fuzzy.plots import plot_surface


def cells(ax):
    """Return each cell's centre, and whether its colour is nearer to red than to blue."""
    mesh = ax.collections[0]
    corners, colours = mesh.get_coordinates().data, np.asarray(mesh.get_array())
    centres = (corners[1:, 1:] + corners[:-1, :-1]) / 2
    return centres.reshape(-1, 2), (colours[..., 0] > colours[..., 2]).ravel()


@pytest.mark.parametrize("category", ["$x$", "_hidden", None])
def test_colours_are_the_predictions_at_the_typical_values(written, table, category, ax, words):
    X, model = table[0].copy(), written()
    X.loc[:250, "<b>"] = category
    centres, is_red = cells(plot_surface(model, X, features=["a_b%", "=1+1"], ax=ax))
    rows = pd.DataFrame(centres, columns=["a_b%", "=1+1"]).assign(**{"<b>": category})
    assert is_red.tolist() == (model.predict(rows) == "_bad").tolist()
    assert f"<b> = {category or 'missing'}." in words(ax).replace("\\", "")


def test_colours_follow_the_operating_point(written, table, ax):
    rules = ["IF a_b% is high (2 to 9) THEN _bad (weight 3)", "IF =1+1 is High THEN _bad"]
    model = written(rules).with_threshold(risk=0.9)
    centres, is_red = cells(plot_surface(model, table[0], features=["a_b%", "=1+1"], ax=ax))
    rows = pd.DataFrame(centres, columns=["a_b%", "=1+1"])
    assert is_red.tolist() == (model.predict(rows) == "_bad").tolist()
    assert is_red.tolist() != (model.predict_proba(rows)[:, 1] > 0.5).tolist()


def test_a_categorical_axis_has_a_cell_for_each_category_and_for_gaps(written, table, ax, words):
    X, model = table[0], written()
    centres, is_red = cells(plot_surface(model, *table, features=["<b>", 0], ax=ax))
    assert [text.get_text() for text in ax.get_xticklabels()] == [r"\$x\$", "_hidden", "(missing)"]
    categories = np.array(["$x$", "_hidden", None])[centres[:, 0].astype(int)]
    rows = pd.DataFrame({"<b>": categories, "a_b%": centres[:, 1], "=1+1": X["=1+1"].median()})
    assert is_red.tolist() == (model.predict(rows) == "_bad").tolist()
    assert "300 of 300 rows" in words(ax)


def test_a_million_rows_are_sampled_without_losing_the_rare_class(ax, words):
    X = np.random.default_rng(0).uniform(size=(1_000_000, 2))
    y = np.arange(len(X)) < 40
    model = ChiClassifier().fit(X[:200], y[:200])
    X[-1] = 1e15
    common, rare = plot_surface(model, X, y, [0, 1], ax).collections[1:]
    assert len(common.get_offsets()) == 750
    assert sorted(rare.get_offsets().tolist()) == sorted(X[y].tolist())
    assert ax.get_xlim()[1] < 1.1
    assert "outside the picture: 1." in words(ax)


def test_many_classes_are_named_in_their_regions(ax):
    X = np.random.default_rng(0).uniform(size=(1000, 2))
    model = ChiClassifier(7).fit(X, (X * [5, 4]).astype(int) @ [4, 1])
    names = plot_surface(model, X, features=[0, 1], ax=ax).texts
    predictions = model.predict([text.get_position() for text in names])
    assert [int(text.get_text()) for text in names] == predictions.tolist() == list(range(20))


def test_anything_but_two_features_is_refused(written, table):
    for features in ("a_b%", [0], [0, "a_b%"], [0, 1, 2]):
        with pytest.raises(ValueError, match="two different features"):
            plot_surface(written(), table[0], features=features)
    with pytest.raises(ValueError, match="needs two features"):
        plot_surface(ChiClassifier().fit([[0], [1]], [0, 1]), [[0]])


def test_the_default_axes_are_those_on_which_the_decision_changes(written, table, ax):
    rules = [
        "IF <b> is _hidden THEN $ok$ (weight 2)",
        "IF =1+1 is at least Medium THEN $ok$ (weight 2)",
        "IF a_b% is high (9 to 10) THEN _bad (weight 9)",
    ]
    _, is_red = cells(plot_surface(written(rules), table[0], ax=ax))
    assert 0 < is_red.mean() < 1
    assert "a_b%" in (ax.get_xlabel(), ax.get_ylabel())
