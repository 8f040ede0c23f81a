"""A front of false negatives against false positives: pick the operating point afterwards."""

from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split

from pymoo_fuzzy import PittsburghClassifier
from pymoo_fuzzy.objectives import false_negative_rate, false_positive_rate
from pymoo_fuzzy.plots import plot_trade_off

X, y = load_breast_cancer(return_X_y=True, as_frame=True)
y = y.map({0: "malignant", 1: "benign"})
X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)

model = PittsburghClassifier(
    objectives=[false_negative_rate, false_positive_rate], max_rules=2, random_state=0
).fit(X_train, y_train)

front = model.trade_off(X_test, y_test)
print(front.filter(like="rate").round(3).to_string())
point = front.query("train_false_negative_rate <= 0.01")["train_false_positive_rate"].idxmin()
print(f"\nThe fewest false alarms that miss at most 1% in training, point {point}:")
print(model.at(point).knowledge_base_)
plot_trade_off(model, X_test, y_test).figure.savefig("missed-against-false-alarms.png")
