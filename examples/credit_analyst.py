"""From a messy, made-up table of loans to rules that are validated and exported.

Writes loans.csv, loans.json, loans.html, loans.sql and loans.xlsx into the current folder.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from pymoo_fuzzy import FuzzyRuleClassifier, read_dataset
from pymoo_fuzzy.report import html_report

# A spreadsheet's export: a title, semicolons, decimal commas, gaps and an identifier.
rng, n = np.random.default_rng(0), 4000
table = pd.DataFrame(
    {
        "customer": [f"C{number:05}" for number in range(n)],
        "income": rng.lognormal(10.5, 0.4, n).round(),
        "debt ratio": rng.beta(2, 4, n).round(3),
        "job": rng.choice(["clerk", "driver", "nurse", "student", "None"], n),
        "sex": rng.choice(["female", "male"], n),
        "owner": rng.random(n) < 0.4,
    }
)
odds = 9 * table["debt ratio"] - 3 * np.log(table["income"]) + 2 * (table["job"] == "None") + 23.5
table["loan"] = np.where(rng.logistic(size=n) < odds, "bad", "good")
table.loc[::40, "income"] = np.nan
Path("loans.csv").write_text("Loans, 2026\n\n" + table.to_csv(sep=";", decimal=",", index=False))

X, y = read_dataset("loans.csv", target="loan", drop=["customer"])
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)

# The signs speak of the second class, "good": its chance may only rise with income.
model = FuzzyRuleClassifier(
    max_rules=6, exclude=["sex"], monotonic_cst={"income": 1, "debt ratio": -1}, random_state=0
).fit(X_train, y_train)
# A bad loan costs five times what a good one earns, so declining pays from a risk of 1 in 6.
model = model.with_threshold(risk=1 / 6, pos_label="bad")

validation = model.validate(X_test, y_test, groups="sex")
stability = model.stability(X_train, y_train, n_resamples=5)
print(model.audit(), validation, stability, sep="\n\n")

declined = X_test[model.predict(X_test) == "bad"].head(1)
print("", model.explain(declined), model.counterfactuals(declined, fixed=["job"]), sep="\n")

model.save("loans.json")
page = html_report(model, X_train, y_train, validation=validation, stability=stability)
Path("loans.html").write_text(page, encoding="utf-8")
Path("loans.sql").write_text(model.to_sql(table="applicants", keep="customer"), encoding="utf-8")
model.to_excel("loans.xlsx", keep="customer", n_rows=100)
