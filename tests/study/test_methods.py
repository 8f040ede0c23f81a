import pytest
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.tree import DecisionTreeClassifier

from pymoo_fuzzy.study.methods import resolve_methods, seeded


def test_the_seed_reaches_nested_estimators_and_splitters_of_a_copy():
    search = GridSearchCV(DecisionTreeClassifier(random_state=1), {}, cv=KFold(shuffle=True))
    copy = seeded(search, 7)
    assert (copy.estimator.random_state, copy.cv.random_state) == (7, 7)
    assert (search.estimator.random_state, search.cv.random_state) == (1, None)


def test_presets_are_found_by_name():
    assert type(resolve_methods(["chi"])["chi"]).__name__ == "ChiClassifier"
    assert type(resolve_methods({"ours": "default"})["ours"]).__name__ == "FuzzyRuleClassifier"
    with pytest.raises(ValueError, match="Unknown method 'chy'; the presets are default"):
        resolve_methods(["chy"])
