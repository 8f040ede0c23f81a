"""Sampling, crossover, mutation and repair for our problems, usable with any pymoo algorithm."""

from pymoo_fuzzy.operators.contract import RuleGenes
from pymoo_fuzzy.operators.defaults import default_operators
from pymoo_fuzzy.operators.informed import GrowthSampling, InformedMutation
from pymoo_fuzzy.operators.rule_sets import RuleSetCrossover, RuleSetMutation, RuleSetSampling
from pymoo_fuzzy.operators.sampling import (
    ConditionSampling,
    RowSampling,
    ScanSampling,
    TuningSampling,
)
from pymoo_fuzzy.operators.selection import SelectionMutation, SelectionRepair, SelectionSampling
from pymoo_fuzzy.operators.variation import FuzzyPM, FuzzySBX, LengthRepair

__all__ = [
    "ConditionSampling",
    "FuzzyPM",
    "FuzzySBX",
    "GrowthSampling",
    "InformedMutation",
    "LengthRepair",
    "RowSampling",
    "RuleGenes",
    "RuleSetCrossover",
    "RuleSetMutation",
    "RuleSetSampling",
    "ScanSampling",
    "SelectionMutation",
    "SelectionRepair",
    "SelectionSampling",
    "TuningSampling",
    "default_operators",
]
