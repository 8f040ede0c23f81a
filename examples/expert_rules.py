"""Start from hand-written labels and rules; only tune them, or learn more on top."""

from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split

from pymoo_fuzzy import FuzzyRuleClassifier, Labels

iris = load_iris(as_frame=True)
X, y = iris.data.rename(columns=lambda name: name[:-5]), iris.target_names[iris.target]
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)

labels = Labels(features={"petal length": {"short": 1.5, "average": 3.5, "long": 5.5}})
rules = [
    "IF petal length is short THEN setosa",
    "IF petal length is average THEN versicolor",
    "IF petal length is long THEN virginica",
]
steps = {
    "weighed": {"max_rules": 3, "tuning": False},
    "tuned": {"max_rules": 3},
    "extended": {"max_rules": 5},
}
for step, settings in steps.items():
    model = FuzzyRuleClassifier(labels=labels, initial_rules=rules, random_state=0, **settings)
    print(f"{step:9} held-out accuracy {model.fit(X_train, y_train).score(X_test, y_test):.3f}")
print(model.audit())
