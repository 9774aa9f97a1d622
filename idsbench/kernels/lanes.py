"""Distances from one point to 32 boxes at once, as a single vector operation per coordinate.

Numba's loop vectoriser does poorly on loops this short, so the vector is spelt out in LLVM's portable
types. Coordinates are added in order, without fused multiply-add: the result equals a plain float32 loop
to the bit on any processor, and a box's distance never exceeds that of a row inside it.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 32


@intrinsic
def within(_typing: Any, point: Any, low: Any, high: Any, block: Any, limit: Any, out: Any) -> Any:
    """Write the squared distances to the boxes `low[block]`…`high[block]` into `out`.

    `low` and `high` are contiguous float32 arrays of (blocks, coordinates, LANES); pass None as `high`
    for boxes that are points. Returns a bit for each lane within `limit`; NaN marks a lane as unused.
    """
    signature = types.int64(point, low, high, types.intp, types.float32, out)

    def build(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.FloatType(), LANES)

        def array(position: int) -> Any:
            return context.make_array(signature.args[position])(context, builder, arguments[position])

        def lanes(position: int, row: Any) -> Any:
            return builder.load(
                builder.gep(builder.bitcast(array(position).data, vector.as_pointer()), [row]), align=4
            )

        def splat(value: Any) -> Any:
            first = builder.insert_element(vector(None), value, ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

        size = array(0).nitems
        total = cgutils.alloca_once_value(builder, vector(None))
        with cgutils.for_range(builder, size) as loop:
            row = builder.add(builder.mul(arguments[3], size), loop.index)
            coordinate = splat(builder.load(builder.gep(array(0).data, [loop.index])))
            nearest = lanes(1, row)
            if high != types.none:
                top = lanes(2, row)
                nearest = builder.select(builder.fcmp_ordered(">", coordinate, nearest), coordinate, nearest)
                nearest = builder.select(builder.fcmp_ordered("<", top, nearest), top, nearest)
            gap = builder.fsub(coordinate, nearest)
            builder.store(builder.fadd(builder.load(total), builder.fmul(gap, gap)), total)
        distances = builder.load(total)
        builder.store(distances, builder.bitcast(array(5).data, vector.as_pointer()), align=4)
        hits = builder.fcmp_ordered("<=", distances, splat(arguments[4]))
        return builder.zext(builder.bitcast(hits, ir.IntType(LANES)), ir.IntType(64))

    return signature, build


@intrinsic
def lowest_bit(_typing: Any, bits: Any) -> Any:
    def build(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), build
