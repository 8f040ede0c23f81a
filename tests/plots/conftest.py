import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from pymoo_fuzzy import FuzzyRuleClassifier, KnowledgeBase
from pymoo_fuzzy.fuzzy.partitions import CategoricalPartition, NumericPartition

RULES = [
    "IF a_b% is High THEN _bad (weight 3)",
    "IF <b> is $x$ AND =1+1 is High THEN _bad (weight 2)",
    "IF a_b% is at most Medium THEN $ok$ (weight 0.5)",
]


@pytest.fixture
def ax():
    return Figure((9, 5), layout="constrained").add_subplot()


@pytest.fixture(scope="session")
def table():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "a_b%": rng.uniform(0, 10, 300),
            "<b>": rng.choice(["$x$", "_hidden", None], 300, p=[0.3, 0.6, 0.1]),
            "=1+1": rng.uniform(0, 10, 300),
            "$\\unused{$": rng.uniform(0, 10, 300),
        }
    )
    y = pd.Series(np.where(X["a_b%"] + 3 * (X["<b>"] == "$x$") > 8, "_bad", "$ok$"), name="$^$")
    X.loc[:4, "=1+1"] = np.nan
    return X, y


@pytest.fixture(scope="session")
def written(table):
    """Return a model with rules in words. Tuning has moved High of a_b% from 10 to 11."""
    labels = ("Low", "Medium", "High"), (0, 5, 10)
    partitions = (
        NumericPartition("a_b%", *labels, shifts=(0, 0, 0.2)),
        CategoricalPartition("<b>", ("$x$", "_hidden")),
        NumericPartition("=1+1", *labels),
        NumericPartition("$\\unused{$", *labels),
    )

    def build(rules=RULES, change=lambda base: base):
        base = KnowledgeBase(partitions, ("$ok$", "_bad"), (), (0, -1), log_odds=True)
        return FuzzyRuleClassifier.from_knowledge_base(change(base.with_rules(rules)), *table)

    return build


@pytest.fixture(scope="session")
def learned(table):
    return FuzzyRuleClassifier(max_rules=3, random_state=0).fit(*table)


@pytest.fixture(scope="session")
def words():
    """Return the title, notes and other free text of an Axes, on one line."""
    return lambda ax: " ".join(
        " ".join([ax.get_title("left"), *(text.get_text() for text in ax.texts)]).split()
    )
