"""Round numbers as a person would."""

from math import ceil, floor, log10


def decimals_for(step: float) -> int:
    """Return the fewest decimals whose last place is no larger than `step`; -2 means hundreds."""
    return -floor(log10(step) + 1e-9)


def roundest(value: float, tolerance: float, whole: bool = False) -> float:
    """Return the roundest number within `tolerance` of `value`, or at worst a `whole` one."""
    if tolerance <= 0:
        return float(round(value)) if whole else value
    # From one place above the tolerance, so that 98 ± 3 finds 100.
    decimals = -ceil(log10(tolerance)) - 1
    while not whole or decimals < 0:
        # Multiples of 10, and then those of 5.
        for candidate in (
            round(value, decimals),
            round(round(2 * value, decimals) / 2, decimals + 1),
        ):
            if abs(candidate - value) <= tolerance:
                return candidate + 0.0
        decimals += 1
    return float(round(value))


def printed(number: float, decimals: int) -> float:
    """Return a weight or a score with so many decimals, and the four digits that are printed."""
    return float(f"{round(number, decimals):.4g}") + 0.0
