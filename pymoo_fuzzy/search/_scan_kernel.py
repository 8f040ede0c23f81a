"""The compiled scan: the sums of every term times a parent rule, in one pass over the rows."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from pymoo_fuzzy._utils.compile import kernel

#: How many sums the scan takes at once: as many as one vector instruction holds.
LANES = 16
#: A row's lanes: its first mark, its second (whose sum is of the squared firing), its surplus of
#: the class, and from there on the basis of the intercept and the earlier rules.
FIRST, SQUARED, SURPLUS, BASIS = 0, 1, 2, 3


def _add_row_by_vector(
    _: Any, out: Any, i: Any, source: Any, j: Any, factor: Any, squared_factor: Any
) -> Any:
    """`out[i] += factor * source[j]`, for rows of `LANES` float32. `SQUARED` has its own factor.

    numba would add them one by one, which takes five times as long.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.FloatType(), LANES)

        def row(position: int) -> Any:
            array = context.make_array(signature.args[position])(
                context, builder, arguments[position]
            )
            return builder.gep(
                builder.bitcast(array.data, vector.as_pointer()), [arguments[position + 1]]
            )

        factors = ir.Constant(vector, None)
        for lane in range(LANES):
            own = arguments[5 if lane == SQUARED else 4]
            factors = builder.insert_element(factors, own, ir.IntType(32)(lane))
        target, added = row(0), builder.fmul(builder.load(row(2), align=4), factors)
        builder.store(builder.fadd(builder.load(target, align=4), added), target, align=4)

    return types.none(out, types.intp, source, types.intp, types.float32, types.float32), generate


_add_row: Any = intrinsic(_add_row_by_vector)


@kernel(fastmath=True)
def scan(
    knots: np.ndarray,
    fractions: np.ndarray,
    is_on_knots: np.ndarray,
    spans: np.ndarray,
    degrees: np.ndarray,
    marks: np.ndarray,
    parent: np.ndarray,
    at_knots: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add to `sums` (terms × lanes) the `marks` (rows × lanes) times each term's firing.

    A row is shared between its two knots, which is exact for any term that is linear there.
    `at_knots` starts at 0, and takes those sums. The other arrays are those of a `Tabulation`.
    """
    one, bends = np.float32(1), np.zeros(len(at_knots), np.float32)
    for row in range(len(knots)):
        firing = parent[row]
        if firing <= 0:
            continue
        square = firing * firing
        second_mark = marks[row, SQUARED] * square
        for gene in range(knots.shape[1]):
            knot, above = knots[row, gene], fractions[row, gene]
            if is_on_knots[gene]:
                _add_row(at_knots, knot, marks, row, firing, square)
                continue
            below = one - above
            _add_row(at_knots, knot, marks, row, firing * below, square * below)
            _add_row(at_knots, knot + 1, marks, row, firing * above, square * above)
            bends[knot] += second_mark * above * below
    for term in range(len(spans)):
        first, stop, place = spans[term, 0], spans[term, 1], spans[term, 2]
        sag = np.float32(0)
        for knot in range(first, stop):
            degree, slope = degrees[place], degrees[place + 1] - degrees[place]
            _add_row(sums, term, at_knots, knot, degree, degree * degree)
            # Between two knots, the square of a line lies below the line of the squares.
            sag += slope * slope * bends[knot]
            place += 1
        sums[term, SQUARED] -= sag


@kernel(fastmath=True)
def finish(
    lanes: np.ndarray,
    directions: np.ndarray,
    reaches: np.ndarray,
    replaced: np.ndarray,
    root_total: float,
    sums: np.ndarray,
) -> None:
    """Turn parents × terms × lanes into the four `sums` that `Residuals` describes."""
    for parent in range(lanes.shape[0]):
        old = replaced[parent]
        for term in range(lanes.shape[1]):
            regained, explained = np.float32(0), np.float32(0)
            for lane in range(BASIS + 1, LANES):
                regained += lanes[parent, term, lane] * directions[old, lane]
                explained += lanes[parent, term, lane] * lanes[parent, term, lane]
            sums[0, parent, term] = lanes[parent, term, FIRST] + reaches[old] * regained
            sums[1, parent, term] = lanes[parent, term, BASIS] * root_total
            sums[2, parent, term] = lanes[parent, term, SQUARED] - explained + regained * regained
            sums[3, parent, term] = lanes[parent, term, SURPLUS]


@kernel()
def charge(
    gains: np.ndarray,
    surplus: np.ndarray,
    terms: np.ndarray,
    classes: np.ndarray,
    replaced: np.ndarray,
    costs: np.ndarray,
    removal_costs: np.ndarray,
    preference: np.ndarray,
    is_scan: bool,
) -> None:
    """Turn falls in deviance into the gain for each condition that the model gains, in place.

    Each row of `terms` is a rule. In a scan, each column of `gains` adds its own term to it.
    """
    for rule in range(len(terms)):
        cost, n_terms = removal_costs[replaced[rule]], 1 if is_scan else 0
        for place in range(terms.shape[1]):
            cost += costs[terms[rule, place]]
            n_terms += terms[rule, place] >= 0
        share = 1.0 if replaced[rule] >= 0 else 1 / n_terms
        for term in range(gains.shape[1]):
            gain = gains[rule, term] - cost - (costs[term] if is_scan else 0.0)
            gain *= share * preference[classes[rule, term]]
            # A lift below 1 only corrects other rules, and reads as the opposite of the truth.
            gains[rule, term] = gain if surplus[rule, term] > 0 or gain < 0 else -np.inf
