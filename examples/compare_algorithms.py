"""Swap the algorithm, and compare the hypervolume of the first rule's front."""

import numpy as np
from pymoo.algorithms.moo.gde3 import GDE3
from pymoo.algorithms.moo.moead import MOEAD
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo.indicators.hv import HV
from pymoo.util.ref_dirs import get_reference_directions
from sklearn.datasets import load_breast_cancer

from pymoo_fuzzy import ArrayNSGA2, FuzzyRuleClassifier, Search

X, y = load_breast_cancer(return_X_y=True, as_frame=True)
directions = get_reference_directions("das-dennis", 2, n_partitions=39)
# The objectives are minus the gain, and a length of at most 3.
hypervolume = HV(ref_point=np.array([0.0, 4.0]))
# Without the scan, each algorithm has to find the rules itself.
settings = {"search": Search(scan=False), "termination": ("n_eval", 600), "max_rules": 1}

for algorithm in [ArrayNSGA2(40), NSGA2(40), SMSEMOA(40), GDE3(40), MOEAD(directions)]:
    model = FuzzyRuleClassifier(algorithm=algorithm, **settings)
    runs = [model.set_params(random_state=seed).fit(X, y).runs_[0] for seed in range(3)]
    print(f"{runs[0].algorithm:12} hypervolume {np.mean([hypervolume(run.F) for run in runs]):.1f}")
