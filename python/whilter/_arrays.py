"""Checks arrays of positions. Only this needs numpy, and it is imported on first use."""

import numpy
from numpy.typing import ArrayLike

from whilter._native import PositionError

# Positions at a time, so that the checks need little memory beside the array.
_BLOCK = 1 << 12


def packed(given: ArrayLike, dimensions: int) -> bytes:
    """The cells of one position, or with three dimensions of many, as bits."""
    array = numpy.asarray(given)
    if array.ndim != dimensions or array.shape[-2:] != (4, 32):
        wanted = "(4, 32)" if dimensions == 2 else "(n, 4, 32)"
        raise PositionError(f"expected an array of shape {wanted}, not {array.shape}")
    if dimensions == 2:
        array = array[None]
    blocks = []
    for start in range(0, len(array), _BLOCK):
        cells = array[start : start + _BLOCK]
        ones = cells == 1
        faults = ~ones & (cells != 0)
        if faults.any():
            index, plane, cell = numpy.argwhere(faults)[0].tolist()
            place = [start + index, plane, cell][-dimensions:]
            raise PositionError(f"the cell {place} is {cells[index, plane, cell]}, not 0 or 1")
        blocks.append(numpy.packbits(ones, axis=None, bitorder="little").tobytes())
    return b"".join(blocks)
