"""Small objects in which related settings travel."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from pymoo.core.algorithm import Algorithm

from pymoo_fuzzy.choice import Choice
from pymoo_fuzzy.fuzzy.firing import TNorm
from pymoo_fuzzy.marking import Marking, SoftMarking
from pymoo_fuzzy.nsga2 import ArrayNSGA2
from pymoo_fuzzy.objectives import Objective

TUNING_POP_SIZE = 24


@dataclass(frozen=True)
class Search:
    """The exchangeable parts of rule search.

    Parameters
    ----------
    marking : Marking, default SoftMarking()
    objectives : sequence of functions of `Candidates`, default (inaccuracy, length)
    choice : function from a front's objectives to an index, optional
        By default the rule that gains most for each condition added.
    ranges : bool
        Whether conditions may be more than one label: ramps, "at least", "at most" and "A or B".
    t_norm : {"product", "minimum", "lukasiewicz"} or function
    keep_operators : bool
        Whether the algorithm keeps pymoo's stock sampling, SBX and PM in place of ours.
    constraints : sequence of functions of `Candidates`
        Only a rule for which each gives 0 or less is added.
    scan : bool
        Whether each run starts from the rules that the informed scan proposes, under log-odds.
        Without it the algorithm has to find them.
    """

    marking: Marking = field(default_factory=SoftMarking)
    objectives: Sequence[Objective] | None = None
    choice: Choice | None = None
    ranges: bool = True
    t_norm: TNorm = "product"
    keep_operators: bool = False
    constraints: Sequence[Objective] = field(default=(), kw_only=True)
    scan: bool = field(default=True, kw_only=True)

    def __post_init__(self) -> None:
        if not isinstance(self.marking, Marking):
            raise ValueError(f"marking must be a Marking object; got {self.marking!r}.")
        check_functions(self.objectives, self.constraints, self.choice)

    @property
    def pop_size(self) -> int:
        """The size of the default algorithm."""
        return 32 if self.marking.log_odds else 64


@dataclass(frozen=True)
class Tuning:
    """The exchangeable parts of tuning.

    Parameters
    ----------
    algorithm : pymoo Algorithm, default ArrayNSGA2
    termination : pymoo termination or tuple, optional
    callback : function of the algorithm, optional
    objectives : sequence of functions of `Variants`, optional
    choice : function from a front's objectives to an index, optional
        By default the problem's `merit` decides.
    keep_operators : bool
        Whether the algorithm keeps pymoo's stock sampling, SBX and PM in place of ours.
    constraints : sequence of functions of `Variants`
        Only labels for which each gives 0 or less are chosen.
    """

    algorithm: Algorithm | None = None
    termination: Any = None
    callback: Callable[[Algorithm], Any] | None = None
    objectives: Sequence[Objective] | None = None
    choice: Choice | None = None
    keep_operators: bool = False
    constraints: Sequence[Objective] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        check_functions(self.objectives, self.constraints, self.choice)

    def _expanded(self, name: str) -> Any:
        """Let `tuning__algorithm__pop_size` be set while the algorithm is the default."""
        if name == "algorithm" and self.algorithm is None:
            return ArrayNSGA2(TUNING_POP_SIZE)
        return getattr(self, name)


def check_functions(
    objectives: Sequence[Objective] | None, constraints: Sequence[Objective], choice: Choice | None
) -> None:
    """Raise unless each is a function, or a list of functions, as its name says."""
    if choice is not None and not callable(choice):
        raise ValueError(f"choice must be a function, as in pymoo_fuzzy.choice; got {choice!r}.")
    if objectives is not None and not (_are_functions(objectives) and objectives):
        raise ValueError(f"objectives must be a list of one or more functions; got {objectives!r}.")
    if not _are_functions(constraints):
        raise ValueError(f"constraints must be a list of functions; got {constraints!r}.")


def _are_functions(functions: object) -> bool:
    return isinstance(functions, Sequence) and all(map(callable, functions))
