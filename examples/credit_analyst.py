"""From a messy, made-up table of loans to a decision that can be defended.

Writes loans.csv, loans.json and loans.png into the current folder.
"""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics import brier_score_loss, confusion_matrix, make_scorer
from sklearn.model_selection import TunedThresholdClassifierCV, train_test_split

from pymoo_fuzzy import FuzzyRuleClassifier, load_model, plots, read_dataset

# A spreadsheet's export: a title, semicolons, decimal commas, gaps and an identifier.
rng, n = np.random.default_rng(0), 4000
table = pd.DataFrame(
    {
        "customer": [f"C{number:05}" for number in range(n)],
        "income": rng.lognormal(10.5, 0.4, n).round(),
        "debt ratio": rng.beta(2, 4, n).round(3),
        "job": rng.choice(["clerk", "driver", "nurse", "student", "None"], n),
        "owner": rng.random(n) < 0.4,
    }
)
odds = 9 * table["debt ratio"] - 3 * np.log(table["income"]) + 2 * (table["job"] == "None") + 23.5
table["loan"] = np.where(rng.logistic(size=n) < odds, "bad", "good")
table.loc[::40, "income"] = np.nan
Path("loans.csv").write_text("Loans, 2026\n\n" + table.to_csv(sep=";", decimal=",", index=False))

X, y = read_dataset("loans.csv", target="loan", drop=["customer"])
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)
model = FuzzyRuleClassifier(max_rules=6, random_state=0).fit(X_train, y_train)
print(model.audit(), model.explain(X_test.iloc[[0]]), sep="\n\n")


def cost(truth, predicted):
    """A bad loan that is granted costs five times as much as a good one that is refused."""
    (_, granted), (refused, _) = confusion_matrix(truth, predicted, labels=["bad", "good"])
    return (5 * granted + refused) / len(truth)


# Two ways to an operating point: give the costs, or let scikit-learn move the threshold.
weighted = FuzzyRuleClassifier(max_rules=6, class_weight={"bad": 5, "good": 1}, random_state=0)
tuned = TunedThresholdClassifierCV(model, scoring=make_scorer(cost, greater_is_better=False))
print()
for name, each in {"balanced": model, "class_weight": weighted, "tuned threshold": tuned}.items():
    print(f"{name:16} cost per loan {cost(y_test, each.fit(X_train, y_train).predict(X_test)):.3f}")

calibrated = CalibratedClassifierCV(model).fit(X_train, y_train)
risks = {"predict_risk": model.predict_risk(X_test), "calibrated": calibrated.predict_proba(X_test)}
for name, risk in risks.items():
    print(f"{name:16} Brier score {brier_score_loss(y_test == 'bad', risk[:, 0]):.4f}")

model.save("loans.json")
loaded = load_model("loans.json")
figure, axes = plt.subplots(2, 2, figsize=(15, 10), layout="constrained")
plots.plot_rules(loaded, ax=axes[0, 0])
plots.plot_labels(loaded, "debt ratio", X_train, y_train, ax=axes[0, 1])
plots.plot_explanation(loaded, X_test.iloc[[0]], ax=axes[1, 0])
plots.plot_surface(loaded, X_test, y_test, ax=axes[1, 1])
figure.savefig("loans.png")
