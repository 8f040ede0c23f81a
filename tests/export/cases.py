"""Models and rows that every export must score as the library does."""

import warnings
from dataclasses import replace
from functools import cache, partial
from itertools import product

import numpy as np
import pandas as pd

from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier, IntervalClassifier, Labels, TrainingSet
from pymoo_fuzzy.fuzzy.decisions import Threshold
from pymoo_fuzzy.fuzzy.rules import Condition, Rule, Trapezoid
from tests.tables import loans

AWKWARD_NAMES = [
    'say "when"',
    "it's -- a; /* name",
    "two\nlines",
    "=1+1",
    "prediction",
    "degree_1",
    "spaces",
    "x0_cell",
    "t",
    "größe *?",
]
AWKWARD_CATEGORIES = [
    *("AA", "Aa", "O'Brien", '"quoted"', "=1+1", "a*", "a?", "~a", "%", "a_", "back\\slash"),
    *("two\nlines", "New York", "Zürich", "Straße", "МОСКВА", "ΟΔΟΣ", "#N/A", "nan", "_x0041_"),
    *("007", "7", "2.5", "1", "1 ", "0", "gap", "'); SELECT 1; --", repr(1 / 3), "1e-05"),
]
RESPELLINGS = [
    *("aa", " AA", "o'brien ", "ab", "abc", "a", "2", "NEW  YORK", "\tnew\u00a0york", "NewYork"),
    *("ZÜRICH", "Zu\u0308rich", "Zurich", "STRASSE", "москва", "οδος", "NaN", "A", "two lines\n"),
    *("7.0", "7,00", " 7.0 ", "7.", "70", "07", "2,50", "2.05", "1.0", " 1", "TRUE", "false"),
    *("", "  ", None),
]


def given(X, y, rules, **options):
    base = TrainingSet.from_table(X, y).knowledge_base(rules, **options)
    return FuzzyRuleClassifier.from_knowledge_base(base, X, y)


def with_base(model, **changes):
    fitted = model.fitted_
    changed = replace(fitted.model, knowledge_base=replace(model.knowledge_base_, **changes))
    return type(model)().set_fitted(fitted._replace(models=(changed,), point=0))


def reasoning(t_norm, reasoning, log_odds):
    """Every kind of condition, on rows that lie on the corners and tie."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"a": rng.integers(0, 11, 60), "b": rng.integers(-3, 4, 60) * 1.0})
    X["kind"] = rng.choice(np.array(["p", "q", "r", None]), 60)
    X.loc[::7, "b"] = np.nan
    rules = [
        Rule((Trapezoid(0, 2, 9), Trapezoid(1, full_to=-2, ends=1)), 0, 2.0),
        Rule((Trapezoid(0, 1, 4, 4, 7), Condition(2, (0, 2))), 1, 2.0),
        Rule((Trapezoid(0, 3, 3, 5, 5), Trapezoid(1, 0, 0)), 2, 0.5),
        Rule((Condition(1, ()), Condition(0, (0,))), 2, 1.0),
        Rule((Condition(2, ()),), 0, 0.5),
        Rule((Condition(2, (1,)), Trapezoid(1, full_to=0, ends=0)), 1, 0.0),
    ]
    y = rng.integers(0, 4, 60)
    model = given(X, y, rules, t_norm=t_norm, reasoning=reasoning, log_odds=log_odds)
    X.loc[::9, "kind"] = "new"
    X.loc[1:2, "b"] = 1e299, -1e299
    return model, X


def awkward_names():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((30, len(AWKWARD_NAMES))), columns=AWKWARD_NAMES)
    y = rng.choice(["it's", '=A1&"x"', "two\nlines", "a", "A"], 30)
    rules = [Rule((Trapezoid(f, 0.2, 0.7),), f % 5, 1 + f / 7) for f in range(X.shape[1])]
    return given(X, y, rules, log_odds=True), X.mask(rng.random(X.shape) < 0.1)


def categories(known, cells):
    """Each category, a gap and an unseen category all have risks of their own."""
    X = pd.DataFrame({"c": pd.Categorical([*known, None] * 2)})
    rules = [Rule((Condition(0, (n,)),), 0, 0.1 * n + 0.1) for n in range(len(known))]
    rules.append(Rule((Condition(0, ()),), 1, 1.234))
    return given(X, np.arange(len(X)) % 2, rules, log_odds=True), pd.DataFrame({"c": cells})


def numbers_as_text():
    X = pd.DataFrame({"a": np.linspace(-2, 20, 12)})
    model = given(X, X["a"] > 9, [Rule((Trapezoid(0, -2, 20),), 1)], log_odds=True)
    cells = [
        "12",
        " 3.5 ",
        "-1",
        ".5",
        "",
        " ",
        "NA",
        "n/a",
        "?",
        "NaN",
        ".",
        ".A",
        "*",
        None,
        7,
        2.5,
    ]
    return model, pd.DataFrame({"a": pd.Series(cells, dtype=object)})


def learned(estimator, n_rows=80):
    X, y = loans(n_rows)
    return estimator.fit(X, y), loans(50, seed=1)[0]


def shifted_curves():
    model, X = learned(IntervalClassifier(similarity="jaccard", inputs="gaussian"))
    partitions = [
        replace(p, shifts=(0.2, -0.3, 0.1)) if p.numeric and p.labels else p
        for p in model.knowledge_base_.partitions
    ]
    return with_base(model, partitions=tuple(partitions)), X


def gaussians(estimator):
    """Shifted labels, on rows that also lie on a peak, beside it and far from it."""
    model, X = learned(estimator, 300)
    partitions = list(model.knowledge_base_.partitions)
    for feature, p in enumerate(partitions):
        if p.numeric and p.shapes:
            partitions[feature] = replace(p, shifts=(0.2, 0, -0.1))
            X[p.name] = [p.peaks[1], p.peaks[1] + 1e-12, 1e299, -1e299, *X[p.name][4:]]
    return with_base(model, partitions=tuple(partitions)), X


def chi(n_rows, n_features, n_classes=3, log_odds=False, **options):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((n_rows, n_features))).add_prefix("f")
    model = ChiClassifier(**options).fit(X, np.arange(n_rows) % n_classes)
    X = pd.concat([X[:8], X[:8] * 0.9, X[:4] + 9], ignore_index=True)
    return with_base(model, log_odds=log_odds), X.mask(rng.random(X.shape) < 0.05)


def underflow(**options):
    """Rules whose firings are far below the smallest float still share out the votes."""
    X = pd.DataFrame(np.repeat([[0.0], [1e-12], [2e-12], [1.0]], 40, axis=1)).add_prefix("f")
    ramps = [tuple(Trapezoid(f, 0, top) for f in range(40)) for top in (1, 0.99, 0.98)]
    rules = [Rule(ramps[0], 0), Rule(ramps[1], 1, 0.6), Rule(ramps[2], 1, 0.1)]
    return given(X, [0, 1, 0, 1], rules, **options), X


def ties_on_paper():
    """Sums of round weights that are equal but for their last digits."""
    X = pd.DataFrame(product([0, 1], repeat=8)).add_prefix("f")
    weights = [0.37, 0.3, 0.9, 0.91, 0.56, 0.1, 0.2, 1.8]
    rules = [Rule((Trapezoid(f, 0, 1),), int(f > 1), weight) for f, weight in enumerate(weights)]
    base = TrainingSet.from_table(X, X["f7"]).knowledge_base(rules, log_odds=True)
    model = FuzzyRuleClassifier.from_knowledge_base(replace(base, baseline=(0, -2)), X, X["f7"])
    return model, X[abs(model.predict_proba(X)[:, 0] - 0.5) < 0.02]


def huge_weights():
    X = pd.DataFrame({"a": np.linspace(0, 1, 9)})
    rules = [Rule((Trapezoid(0, 0, 1),), 1, 5000.0)]
    return given(X, X["a"] > 0.1, rules, log_odds=True), X


def operating_point(log_odds):
    """The threshold is one row's own risk."""
    model, X = reasoning("product", "additive", log_odds)
    risk = np.sort(model.predict_risk(X)[:, 1])[40]
    return with_base(model, threshold=Threshold(1, float(risk))), X


def without_means():
    model, X = reasoning("product", "additive", True)
    return with_base(model, means={}), X


def no_rules():
    X, y = loans(80)
    return given(X, y, []), X[:5]


_GAUSSIAN = Labels(3, shape="gaussian")
_STYLES = product(["product", "minimum", "lukasiewicz"], ["additive", "winning"], [True, False])
CASES = {
    **{"-".join(map(str, style)): partial(reasoning, *style) for style in _STYLES},
    "awkward names": awkward_names,
    "awkward categories": partial(categories, AWKWARD_CATEGORIES, AWKWARD_CATEGORIES + RESPELLINGS),
    "numbers among awkward categories": partial(
        categories, AWKWARD_CATEGORIES, [np.nan, 1.0, 7.0, 2.5, -0.0, 1 / 3, 1e-5, 8.0]
    ),
    "booleans as numbers": partial(categories, [False, True], [0, 1, 2, np.nan]),
    "booleans as text": partial(categories, [False, True], ["true", "FALSE ", "1", "0,0", "yes"]),
    "numbers as booleans": partial(categories, [0, 1, 2], [True, False]),
    "whole numbers as floats": partial(categories, [0, 10, 200], [10.0, -0.0, 1.0, 200.0, np.nan]),
    "floats": partial(categories, [0.5, 1 / 3, 1e-5, 1e15], [0.5, 1 / 3, 1e-5, 1e15, 0.3]),
    "many letters": partial(
        categories,
        ["съешь же ещё этих мягких", "французских булок да выпей чаю", "γειά σου κόσμε", "Việt"],
        ["СЪЕШЬ ЖЕ ЕЩЁ ЭТИХ МЯГКИХ", "ΓΕΙΆ ΣΟΥ ΚΌΣΜΕ", "VIE\u0323\u0302T", "Viet"],
    ),
    "numbers as text": numbers_as_text,
    "default": lambda: learned(FuzzyRuleClassifier(random_state=0), 300),
    "chi": lambda: learned(ChiClassifier()),
    "interval": lambda: learned(IntervalClassifier()),
    "gaussians": partial(gaussians, FuzzyRuleClassifier(labels=_GAUSSIAN, random_state=0)),
    "gaussian votes": partial(gaussians, ChiClassifier(_GAUSSIAN)),
    "shifted curves": shifted_curves,
    "many rules": partial(chi, 400, 9, reasoning="additive", rule_weight="none"),
    "many classes": partial(chi, 70, 4, n_classes=35, rule_weight="certainty"),
    "long rules": partial(chi, 30, 40),
    "long rules in log-odds": partial(chi, 30, 40, reasoning="additive", log_odds=True),
    "underflow": underflow,
    "underflow, winning": partial(underflow, reasoning="winning"),
    "ties on paper": ties_on_paper,
    "huge weights": huge_weights,
    "operating point": partial(operating_point, True),
    "operating point on votes": partial(operating_point, False),
    "without means": without_means,
    "no rules": no_rules,
}


@cache
def case(name):
    """Return a fitted model, and rows to score."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        return CASES[name]()
