"""Add a third objective, the cost of measuring a rule's features, and choose with it."""

from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.util.ref_dirs import get_reference_directions
from sklearn.datasets import load_breast_cancer

from pymoo_fuzzy import FuzzyRuleClassifier, Search
from pymoo_fuzzy.choice import pseudo_weights
from pymoo_fuzzy.objectives import inaccuracy, length

X, y = load_breast_cancer(return_X_y=True, as_frame=True)
prices = [1 if name.startswith("mean") else 5 for name in X]


def cost(candidates):
    return [sum(prices[c.feature] for c in rule.conditions) for rule in candidates.rules]


model = FuzzyRuleClassifier(
    algorithm=NSGA3(get_reference_directions("das-dennis", 3, n_partitions=7)),
    search=Search(objectives=[inaccuracy, length, cost], choice=pseudo_weights([3, 1, 3])),
    max_rules=3,
    random_state=0,
).fit(X, y)

first = model.runs_[0]
for rule, (loss, _, price) in zip(first.rules, first.F, strict=True):
    print(f"gain {-loss:5.1f}  cost {price:2.0f}  {model.knowledge_base_.antecedent(rule)}")
print(model.knowledge_base_)
