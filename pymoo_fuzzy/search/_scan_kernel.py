"""The compiled scan: the sums of every term times a parent rule, in one pass over the rows."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from pymoo_fuzzy._utils.compile import kernel

#: How many sums the scan takes at once: as many as one vector instruction holds.
LANES = 16
#: The lane whose sum is of the squared firing.
SQUARED = 1


def _add_row_by_vector(_: Any, out: Any, i: Any, source: Any, j: Any, factor: Any) -> Any:
    """`out[i] += factor * source[j]`, for rows of `LANES` float32.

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
            factors = builder.insert_element(factors, arguments[4], ir.IntType(32)(lane))
        target, added = row(0), builder.fmul(builder.load(row(2), align=4), factors)
        builder.store(builder.fadd(builder.load(target, align=4), added), target, align=4)

    return types.none(out, types.intp, source, types.intp, types.float32), generate


_add_row: Any = intrinsic(_add_row_by_vector)


@kernel(fastmath=True)
def scan(
    knots: np.ndarray,
    fractions: np.ndarray,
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
    one = np.float32(1)
    row_marks, bends = np.empty((1, LANES), np.float32), np.zeros(len(at_knots), np.float32)
    for row in range(len(knots)):
        firing = parent[row]
        if firing <= 0:
            continue
        for lane in range(LANES):
            row_marks[0, lane] = marks[row, lane] * (firing if lane == SQUARED else one)
        squared = marks[row, SQUARED] * firing * firing
        for gene in range(knots.shape[1]):
            knot, fraction = knots[row, gene], fractions[row, gene]
            _add_row(at_knots, knot, row_marks, 0, firing * (one - fraction))
            _add_row(at_knots, knot + 1, row_marks, 0, firing * fraction)
            bends[knot] += squared * fraction * (one - fraction)
    for term in range(len(spans)):
        first, stop, place = spans[term, 0], spans[term, 1], spans[term, 2]
        squares = np.float32(0)
        for knot in range(first, stop):
            degree, slope = degrees[place], degrees[place + 1] - degrees[place]
            _add_row(sums, term, at_knots, knot, degree)
            # Between two knots, the square of a line lies below the line of the squares.
            squares += degree * degree * at_knots[knot, SQUARED] - slope * slope * bends[knot]
            place += 1
        sums[term, SQUARED] = squares
