"""Sampling, crossover, mutation and repair for our problems, usable with any pymoo algorithm."""

from pymoo_fuzzy.operators.defaults import default_operators
from pymoo_fuzzy.operators.genes import RuleGenes
from pymoo_fuzzy.operators.rule_sets import RuleSetCrossover, RuleSetMutation, RuleSetSampling
from pymoo_fuzzy.operators.sampling import ConditionSampling, RowSampling, TuningSampling
from pymoo_fuzzy.operators.selection import SelectionMutation, SelectionRepair, SelectionSampling
from pymoo_fuzzy.operators.variation import FuzzyPM, FuzzySBX, LengthRepair

__all__ = [
    "ConditionSampling",
    "FuzzyPM",
    "FuzzySBX",
    "LengthRepair",
    "RowSampling",
    "RuleGenes",
    "RuleSetCrossover",
    "RuleSetMutation",
    "RuleSetSampling",
    "SelectionMutation",
    "SelectionRepair",
    "SelectionSampling",
    "TuningSampling",
    "default_operators",
]
