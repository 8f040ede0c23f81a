"""The whole learning loop in plain pymoo, with no estimator and no driver."""

from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo.optimize import minimize
from sklearn.datasets import load_wine

from pymoo_fuzzy import ArrayNSGA2, FuzzyRuleClassifier, TrainingSet
from pymoo_fuzzy.callbacks import MarkingCallback
from pymoo_fuzzy.choice import knee
from pymoo_fuzzy.operators import default_operators
from pymoo_fuzzy.problems import LateralTuningProblem, RuleGenerationProblem

X, y = load_wine(return_X_y=True, as_frame=True)
data = TrainingSet.from_table(X, y)

# One rule for each run. When a run ends, the callback chooses a rule and marks the rows.
problem = RuleGenerationProblem(data)
algorithm = SMSEMOA(pop_size=30, **default_operators(problem))
marker = MarkingCallback()
for seed in range(5):
    minimize(problem, algorithm, ("n_gen", 15), callback=marker, seed=seed)
    if marker.stalled or problem.exhausted:
        break

# Shift the labels, take the knee of that front, and weigh the rules once more.
tuning = LateralTuningProblem(problem.learned, data)
result = minimize(tuning, ArrayNSGA2(30), ("n_gen", 20), seed=0)
rules = problem.marking.conclude(tuning.knowledge_base(result.X[knee(result.F)]), data)

print(rules)
print("Training accuracy", FuzzyRuleClassifier.from_knowledge_base(rules, X, y).score(X, y))
