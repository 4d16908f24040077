"""Prints one input. It gets a seed, and a size from 1 (tiny) to 100 (the largest input).

The same seed and size must always give the same input.
"""

import math
import random
import sys

random.seed(int(sys.argv[1]))
size = int(sys.argv[2])


def scaled(largest: int) -> int:
    """A limit that grows with the size, from about 1 to `largest`."""
    return round(math.pow(largest, size / 100))


n = scaled(200_000)
high = max(10, scaled(10**9))
print(n)
print(*(random.randint(1, high) for _ in range(n)))
