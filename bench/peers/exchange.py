"""What the Python peers share with the Go side: its arrays and its timing rule."""

import time

import numpy as np


def load(name):
    """Return the rows and labels that writeSplit saved."""
    y = np.fromfile(name + ".y", dtype=np.uint8)
    return np.fromfile(name + ".x", dtype="<f4").reshape(len(y), -1), y


def fastest(work):
    """Return the least seconds that work takes, and its last result."""
    times, began = [], time.perf_counter()
    while len(times) < 10 and time.perf_counter() - began < 3:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result
