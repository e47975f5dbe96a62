"""Least squares in x, y, yaw and height."""

import numpy as np

from ..contract.kernels import helper, routine

Step = tuple[float, float, float, float]


@helper
def accumulate(system: np.ndarray, slopes: Step, residual: float, weight: float) -> None:
    """Add one weighted equation, slopes . step + residual = 0, to a 4 x 5 normal system."""
    for row in range(4):
        factor = slopes[row] * weight
        for column in range(4):
            system[row, column] += factor * slopes[column]
        system[row, 4] -= factor * residual


@routine
def solve(system: np.ndarray) -> Step:
    """Gauss-Jordan in place; np.linalg in a kernel would load LAPACK at every start."""
    for pivot in range(4):
        for row in range(4):
            if row != pivot:
                factor = system[row, pivot] / system[pivot, pivot]
                for column in range(5):
                    system[row, column] -= factor * system[pivot, column]
    return (
        system[0, 4] / system[0, 0],
        system[1, 4] / system[1, 1],
        system[2, 4] / system[2, 2],
        system[3, 4] / system[3, 3],
    )
