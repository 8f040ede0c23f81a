"""Cut Chi's rules to at most ten, and compare the two by cross-validation.

This works where features are few. With many, each of Chi's rules covers only a row or two.
"""

import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import StratifiedKFold, cross_validate

from pymoo_fuzzy import ChiClassifier, RuleSelectionClassifier

X, y = load_breast_cancer(return_X_y=True, as_frame=True)
X = X[["mean radius", "mean texture", "mean smoothness", "mean concavity"]]
folds = StratifiedKFold(5, shuffle=True, random_state=0)

chi = ChiClassifier()
pruned = RuleSelectionClassifier(candidates=chi, max_rules=10, class_weight=None, random_state=0)
scores = {}
for name, model in {"Chi": chi, "selected": pruned}.items():
    result = cross_validate(model, X, y, cv=folds, return_estimator=True)
    size = np.mean([fitted.knowledge_base_.n_rules for fitted in result["estimator"]])
    scores[name] = result["test_score"].mean()
    print(f"{name:9}{size:5.1f} rules, accuracy {scores[name]:.3f}")
print("no loss" if scores["selected"] >= scores["Chi"] else "some loss")
