"""Chi's rules under each similarity measure, then with tuned interval widths."""

from sklearn.datasets import load_wine
from sklearn.model_selection import StratifiedKFold, cross_val_score

from pymoo_fuzzy import ChiClassifier, IntervalClassifier
from pymoo_fuzzy.fuzzy.similarity import MEASURES

X, y = load_wine(return_X_y=True, as_frame=True)
models = {
    "Chi": ChiClassifier(),
    "plain interval matching": IntervalClassifier(similarity=None),
    **{f"{name}, Gaussian inputs": IntervalClassifier(None, name, "gaussian") for name in MEASURES},
    "tuned widths": IntervalClassifier(tuning=True, random_state=0),
}
folds = StratifiedKFold(5, shuffle=True, random_state=0)
for name, model in models.items():
    print(f"{name:30} accuracy {cross_val_score(model, X, y, cv=folds).mean():.3f}")
