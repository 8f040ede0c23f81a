"""Accuracy against fairness: the gap in recall between groups, as an objective and as a limit."""

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from pymoo_fuzzy import PittsburghClassifier
from pymoo_fuzzy.objectives import equal_opportunity_gap, n_rules, weighted_error

# Made-up applicants. A referral is a good sign of success, but women seldom have one.
rng, n_rows = np.random.default_rng(0), 8_000
sex, ability = rng.choice(["female", "male"], n_rows), rng.normal(size=n_rows)
X = pd.DataFrame(
    {
        "sex": sex,
        "referrals": rng.poisson(np.exp(ability + np.where(sex == "male", 1, -0.5))),
        "test": ability + rng.normal(0, 1.2, n_rows),
        "interview": ability + rng.normal(0, 1.5, n_rows),
    }
)
y = pd.Series(np.where(ability > 0.7, "succeeds", "fails"), name="applicant")
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.5, random_state=0)

gap = equal_opportunity_gap("sex")
settings = {"exclude": ["sex"], "max_rules": 4, "termination": ("n_gen", 40), "random_state": 0}
model = PittsburghClassifier(objectives=[weighted_error, gap], **settings).fit(X_train, y_train)
front = model.trade_off(X_test, y_test).query("balanced_accuracy > 0.7")
print(front.filter(regex="rules|error|gap").round(3).to_string())

fair = PittsburghClassifier(
    objectives=[weighted_error, n_rules], constraints=[lambda batch: gap(batch) - 0.02], **settings
).fit(X_train, y_train)
found = fair.predict(X_test[y_test == "succeeds"]) == "succeeds"
print("\nWith a gap of at most 0.02 in training, recall on held-out rows:")
print(pd.Series(found).groupby(X_test["sex"][y_test == "succeeds"].to_numpy()).mean().round(3))
print(fair.knowledge_base_)
