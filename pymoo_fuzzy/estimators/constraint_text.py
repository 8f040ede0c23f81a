"""A model's constraints by name, each with its value on some rows."""

from typing import Any

from pymoo_fuzzy._utils.sections import Section
from pymoo_fuzzy._utils.text import number_text
from pymoo_fuzzy.data.targets import rarest_class
from pymoo_fuzzy.estimators.validation import is_training
from pymoo_fuzzy.fuzzy.weights import gather_evidence
from pymoo_fuzzy.model.saved_settings import unsaved_parameters
from pymoo_fuzzy.objectives.base import name_of
from pymoo_fuzzy.objectives.constraints import score_each


def constraint_sections(
    model: Any, X: Any, y: Any, sample_weight: Any, kind: str | None = None
) -> list[Section]:
    """Return a table of the constraints on the whole classifier, if it has any."""
    if unsaved_parameters(model):
        names = [name for run in model.runs_ if not run.rules for name in run.constraints]
        listed = ", ".join(_name(name, index) for index, name in enumerate(names))
        note = f"The model was fitted under {listed}. Its file holds no code to measure them with."
        return [Section("Constraints", note)] if names else []
    if not (constraints := model._promises()):
        return []
    rows, assessed = model._held_out(X, y, sample_weight, kind), model.fitted_.model
    base, rare_class = assessed.knowledge_base, rarest_class(assessed.class_sizes)
    cells = [["constraint", "value", ""]]
    for index, constraint in enumerate(constraints):
        name = _name(name_of(constraint), index)
        try:
            value = score_each([constraint], [base], rows, rare_class).item()
            cells.append([name, number_text(value, 3), "met" if value <= 0 else "not met"])
        except ValueError as error:  # these rows may lack a column or a group that it needs
            cells.append([name, "–", str(error)])
    evidence = gather_evidence(base, rows.values, rows.y, rows.counts)
    source = "the training" if is_training(assessed, evidence, rows.class_sizes) else "held-out"
    note = "A constraint is met at 0 or less. Fitting promises that only for the training rows."
    return [Section(f"Constraints on {source} rows", note, cells)]


def _name(name: str, index: int) -> str:
    return f"constraints[{index}]" if name == "<lambda>" else name
