import numpy as np
import pytest
from scipy.special import expit

from pymoo_fuzzy import ChiClassifier, Labels


def mean_vote(strengths):
    return strengths.mean(axis=0)


OWN_LABELS = Labels(features={"x0": {"small": lambda x: expit(-x), "large": lambda x: expit(x)}})


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"n_labels": OWN_LABELS}, "A label is Python code"),
        ({"t_norm": np.minimum}, "The t-norm is Python code"),
        ({"reasoning": mean_vote}, "cannot hold mean_vote"),
        ({"reasoning": "choquet"}, "cannot hold Choquet"),
    ],
)
def test_what_no_formula_holds_is_named_and_leaves_no_file(options, reason, tmp_path):
    X = np.random.default_rng(0).normal(size=(60, 2))
    model = ChiClassifier(random_state=0, **options).fit(X, X.sum(axis=1) > 0)
    with pytest.raises(ValueError, match=reason):
        model.to_sql()
    with pytest.raises(ValueError, match=reason):
        model.to_fll()
    with pytest.raises(ValueError, match=reason):
        model.to_excel(tmp_path / "model.xlsx")
    assert not list(tmp_path.iterdir())
