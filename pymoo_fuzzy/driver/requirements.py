"""Refuse an algorithm that cannot handle a problem's objectives, constraints or genes."""

from pymoo.core.algorithm import Algorithm
from pymoo.core.problem import Problem
from pymoo.operators.survival.rank_and_crowding import RankAndCrowding

from pymoo_fuzzy.driver.workarounds import class_names
from pymoo_fuzzy.operators.defaults import gene_kind

# pymoo's algorithms do not declare what they can do. These are its classes, or their bases.
_SINGLE_OBJECTIVE = {
    *("GA", "MixedVariableGA", "BRKGA", "DE", "ES", "G3PCX"),
    *("PSO", "EPPSO", "NRBO", "LocalSearch", "Optuna"),
}
_MULTI_OBJECTIVE = {"AGEMOEA", "AGEMOEA2", "SMSEMOA"}
_UNCONSTRAINED = {"MOEAD", "DNSGA2", "KGB", "MOPSO_CD"}
_ARRAY_VALUED = {"MOEAD", "OmniOptimizer", "NicheGA"}
_REAL_VALUED = {
    *("DE", "NSDE", "NSDER", "ES", "G3PCX", "BRKGA"),
    *("PSO", "EPPSO", "MOPSO_CD", "CMOPSO", "NRBO", "LocalSearch"),
}


def check_requirements(algorithm: Algorithm, problem: Problem) -> None:
    """Raise a ValueError that gives the reason if the algorithm cannot solve the problem."""
    name, kinds = type(algorithm).__name__, class_names(algorithm)
    survival = getattr(algorithm, "survival", None)
    is_single = kinds & _SINGLE_OBJECTIVE and not isinstance(survival, RankAndCrowding)
    if is_single and problem.n_obj > 1:
        raise ValueError(
            f"{name} takes one objective, but the problem has {problem.n_obj}. Give objectives= "
            "a list of one, or use a multi-objective algorithm."
        )
    if kinds & _MULTI_OBJECTIVE and problem.n_obj == 1:
        raise ValueError(f"{name} needs two or more objectives, but the problem has one.")
    references = getattr(algorithm, "ref_dirs", None)
    if references is None:
        references = getattr(survival, "ref_points", None)
    if references is not None and references.shape[1] != problem.n_obj:
        raise ValueError(
            f"{name} has references for {references.shape[1]} objectives, "
            f"but the problem has {problem.n_obj}."
        )
    if kinds & _UNCONSTRAINED and problem.has_constraints():
        raise ValueError(f"{name} cannot handle constraints, but the problem has some.")
    if kinds & _REAL_VALUED and gene_kind(problem) != "real":
        raise ValueError(
            f"{name} searches real vectors, but {problem.name()} has {gene_kind(problem)} genes. "
            "Use an algorithm with a crossover and a mutation."
        )
    if kinds & _ARRAY_VALUED and gene_kind(problem) == "mixed":
        raise ValueError(f"{name} needs genes in an array, but {problem.name()} has mixed genes.")
