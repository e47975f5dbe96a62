"""Least squares in x, y and yaw."""

import numpy as np

from ..contract.kernels import helper, kernel
from .camera import Placement


@helper
def accumulate(system: np.ndarray, a: float, b: float, c: float, residual: float, weight: float) -> None:
    """Add one weighted equation, a dx + b dy + c dyaw + residual = 0, to a 3 x 4 normal system."""
    for row, factor in enumerate((a * weight, b * weight, c * weight)):
        system[row, 0] += factor * a
        system[row, 1] += factor * b
        system[row, 2] += factor * c
        system[row, 3] -= factor * residual


@kernel
def solve(system: np.ndarray) -> Placement:
    """Gauss-Jordan in place; np.linalg in a kernel would load LAPACK at every start."""
    for pivot in range(3):
        for row in range(3):
            if row != pivot:
                factor = system[row, pivot] / system[pivot, pivot]
                for column in range(4):
                    system[row, column] -= factor * system[pivot, column]
    return system[0, 3] / system[0, 0], system[1, 3] / system[1, 1], system[2, 3] / system[2, 2]
