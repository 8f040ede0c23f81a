"""Pictures of a fitted classifier. Each function takes an optional `Axes`, and returns it."""

from pymoo_fuzzy.plots.effects import plot_effect, plot_effects
from pymoo_fuzzy.plots.explanation import plot_explanation
from pymoo_fuzzy.plots.fronts import plot_convergence, plot_front
from pymoo_fuzzy.plots.labels import plot_labels
from pymoo_fuzzy.plots.rules import plot_rules
from pymoo_fuzzy.plots.surface import plot_surface
from pymoo_fuzzy.plots.trade_off import plot_trade_off

__all__ = [
    "plot_convergence",
    "plot_effect",
    "plot_effects",
    "plot_explanation",
    "plot_front",
    "plot_labels",
    "plot_rules",
    "plot_surface",
    "plot_trade_off",
]
