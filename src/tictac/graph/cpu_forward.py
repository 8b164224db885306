"""Only a speed-up. To learn what the network computes, read `any_board.py` and `message_passing.py` instead.

This is the forward pass of `AnyBoardNetwork` again, in numba, for the search on a CPU. A test holds the two equal.

torch streams the whole batch through memory for each of its many small operations. Here one board at a time goes
through all the layers, and a node's state is one `Row` that the processor holds in its vector registers.

The kernels call each other, so they share this file: numba's cache would miss a change in another.
"""

import operator
from typing import Any, NamedTuple

import numpy as np
from llvmlite import binding, ir
from numba import extending, njit, types
from numba.extending import lower_builtin, models, register_model, type_callable

from tictac.core.compiled import compiled

WIDTH = 32
_ROWS_AT_ONCE = 4 if binding.get_host_cpu_features().get("avx512f") else 2
TO_LINE, FROM_LINES, FROM_SELF, FROM_BOARD, OUT = range(5)  # the parts of a `MessagePassingLayer`

# First we teach numba the type `Row`: WIDTH floats, with +, * and max for each of them. It maps onto LLVM's vectors.

intrinsic: Any = extending.intrinsic
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


class _RowType(types.Type):
    pass


Row = _RowType("Row")
register_model(_RowType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))
_OPERATIONS: dict[Any, Any] = {
    operator.add: lambda builder, a, b: builder.fadd(a, b, flags=["contract"]),  # may fuse with a product
    operator.mul: lambda builder, a, b: builder.fmul(a, b, flags=["contract"]),
    max: lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b),
}
for _operation, _code in _OPERATIONS.items():
    type_callable(_operation)(lambda _: lambda a, b: Row if a == b == Row else None)
    lower_builtin(_operation, Row, Row)(lambda _, builder, __, rows, code=_code: code(builder, *rows))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Of the row with that index, in a C-contiguous float32 array."""
    first = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(first, _VECTOR.as_pointer()), [arguments[1]])


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    return Row(array, types.int64), lambda *call: call[1].load(_address(*call), align=4)


@intrinsic
def store(_: Any, array: Any, index: Any, row: Any) -> Any:
    def code(*call: Any) -> None:
        call[1].store(call[3][2], _address(*call), align=4)

    return types.void(array, types.int64, Row), code


@intrinsic
def filled(_: Any, number: Any) -> Any:
    def code(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        in_first_place = builder.insert_element(_VECTOR(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(in_first_place, in_first_place, ir.VectorType(ir.IntType(32), WIDTH)(None))

    return Row(types.float32), code


@intrinsic
def total(_: Any, row: Any) -> Any:
    def code(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        (sums,), half = arguments, WIDTH
        while half := half // 2:  # fold the upper half onto the lower
            upper = ir.VectorType(ir.IntType(32), WIDTH)([place ^ half for place in range(WIDTH)])
            sums = builder.fadd(sums, builder.shuffle_vector(sums, sums, upper))
        return builder.extract_element(sums, ir.IntType(32)(0))

    return types.float32(Row), code


# Then the network itself.

helper = njit(inline="always", error_model="numpy")


class Weights(NamedTuple):
    """Matrices are (inputs, outputs)."""

    to_lines: np.ndarray
    to_cells: np.ndarray
    per_unmarked_line: np.ndarray  # (width,): what each one adds to a cell
    cell_bias: np.ndarray
    matrices: np.ndarray  # (layers, parts, width, width)
    biases: np.ndarray  # (layers, parts, width)
    value: np.ndarray  # (width,)
    value_bias: np.ndarray  # (1,)


@compiled(error_model="numpy")
def forward(
    weights: Weights,
    needs: np.ndarray,
    unmarked: np.ndarray,
    cells_of_lines: np.ndarray,
    line_starts: np.ndarray,
    first_lines: np.ndarray,
    first_cells: np.ndarray,
    node_of_cell: np.ndarray,
) -> np.ndarray:
    """The arguments are those of `Links`, whose nodes are the cells here. Returns a value for each empty cell."""
    values, zero = np.empty(first_cells[-1], np.float32), filled(0)
    rows = 4 + max(np.diff(first_lines).max(), np.diff(first_cells).max())  # `_multiply` may touch three more
    memory = np.zeros(7 * rows * WIDTH + 16, np.float32)
    start = -np.int64(memory.ctypes.data) % 64 // 4  # of a cache line, so that no load straddles two
    space = memory[start : start + 7 * rows * WIDTH].reshape(7, rows, WIDTH)
    inputs, sums, lines, cells, normed, heard, own = (
        space[0],
        space[1],
        space[2],
        space[3],
        space[4],
        space[5],
        space[6],
    )

    for board in range(len(first_lines) - 1):
        first_line, first_cell = first_lines[board], first_cells[board]
        count, size = first_lines[board + 1] - first_line, first_cells[board + 1] - first_cell
        starts = line_starts[first_line : first_line + count + 1]
        for line in range(count):
            for_itself = for_its_cells = zero
            for kind in range(needs.shape[1]):
                for_itself = for_itself + filled(needs[first_line + line, kind]) * load(weights.to_lines, kind)
                for_its_cells = for_its_cells + filled(needs[first_line + line, kind]) * load(weights.to_cells, kind)
            store(inputs, line, for_itself)
            store(lines, line, for_its_cells)
        _sum_per_cell(lines, cells_of_lines, starts, first_cell, size, load(weights.cell_bias, 0), cells)
        for cell in range(size):
            of_unmarked_lines = filled(unmarked[first_cell + cell]) * load(weights.per_unmarked_line, 0)
            store(cells, cell, load(cells, cell) + of_unmarked_lines)

        for layer in range(len(weights.matrices)):
            matrices, biases = weights.matrices[layer], weights.biases[layer]
            for cell in range(size):
                centred = load(cells, cell) + filled(-total(load(cells, cell)) / WIDTH)
                store(normed, cell, centred * filled(1 / np.sqrt(np.float32(total(centred * centred) / WIDTH + 1e-5))))

            # 1. Each line reads its cells.
            for line in range(count):
                row = load(inputs, line)
                for link in range(starts[line], starts[line + 1]):
                    row = row + load(normed, cells_of_lines[link] - first_cell)
                store(sums, line, row)
            _multiply(sums, count, matrices[TO_LINE], load(biases, TO_LINE), lines)
            maximum = zero
            for line in range(count):
                store(lines, line, max(load(lines, line), zero))
                maximum = max(maximum, load(lines, line))

            # 2. Each cell reads the board as a whole, itself and its lines.
            store(sums, 0, maximum)
            _multiply(sums, 1, matrices[FROM_BOARD], load(biases, FROM_BOARD), own)
            _multiply(normed, size, matrices[FROM_SELF], load(biases, FROM_SELF) + load(own, 0), own)
            _sum_per_cell(lines, cells_of_lines, starts, first_cell, size, zero, sums)
            _multiply(sums, size, matrices[FROM_LINES], load(biases, FROM_LINES), heard)
            for cell in range(size):
                store(sums, cell, max(load(own, cell) + load(heard, cell), zero))
            _multiply(sums, size, matrices[OUT], load(biases, OUT), own)
            for cell in range(size):
                store(cells, cell, load(cells, cell) + load(own, cell))

        for cell in range(size):
            values[first_cell + cell] = total(load(cells, cell) * load(weights.value, 0)) + weights.value_bias[0]
    return values[node_of_cell]


@helper
def _multiply(rows: np.ndarray, count: int, matrix: np.ndarray, bias: Any, results: np.ndarray) -> None:
    """A linear layer. As many rows as the registers hold share each load of the matrix."""
    for first in range(0, count, _ROWS_AT_ONCE):
        a = b = c = d = bias
        for unit in range(WIDTH):
            weight, index = load(matrix, unit), np.uint64(first)
            a = a + filled(rows[index, unit]) * weight
            b = b + filled(rows[index + np.uint64(1), unit]) * weight
            if _ROWS_AT_ONCE == 4:
                c = c + filled(rows[index + np.uint64(2), unit]) * weight
                d = d + filled(rows[index + np.uint64(3), unit]) * weight
        store(results, first, a)
        store(results, first + 1, b)
        if _ROWS_AT_ONCE == 4:
            store(results, first + 2, c)
            store(results, first + 3, d)


@helper
def _sum_per_cell(
    lines: np.ndarray, links: np.ndarray, starts: np.ndarray, first_cell: int, size: int, bias: Any, sums: np.ndarray
) -> None:
    for cell in range(size):
        store(sums, cell, bias)
    for line in range(len(starts) - 1):
        row = load(lines, line)
        for link in range(starts[line], starts[line + 1]):
            store(sums, links[link] - first_cell, load(sums, links[link] - first_cell) + row)
