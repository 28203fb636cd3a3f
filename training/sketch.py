"""A solid seen from the side: flat pieces, each of one thickness. X is forward and Y is up."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

# A point is `x + y * 1j`.
Point = complex
UP: Point = 1j


@dataclass
class Piece:
    corners: list[Point]
    thickness: float


@dataclass
class Sketch:
    pieces: list[Piece] = field(default_factory=list)

    def slab(self, corners: Sequence[Point], thickness: float) -> None:
        self.pieces.append(Piece(list(corners), thickness))

    def box(self, corner: Point, opposite: Point, thickness: float) -> None:
        others = complex(opposite.real, corner.imag), complex(corner.real, opposite.imag)
        self.slab([corner, others[0], opposite, others[1]], thickness)

    def oval(self, centre: Point, radii: Point, thickness: float, sides: int = 12) -> None:
        turns = (cmath.rect(1, math.tau * (side + 0.5) / sides) for side in range(sides))
        self.slab([centre + complex(it.real * radii.real, it.imag * radii.imag) for it in turns], thickness)

    def band(self, path: Sequence[Point], widths: Sequence[float], thickness: float) -> None:
        """Follows a path, with a width at each point of it."""
        steps = [unit(end - start) for start, end in pairwise(path)]
        ways = [unit(before + after) for before, after in pairwise([steps[0], *steps, steps[-1]])]
        offsets = [way * UP * width / 2 for way, width in zip(ways, widths, strict=True)]
        left, right = ([at + side * it for at, it in zip(path, offsets, strict=True)] for side in (1, -1))
        self.slab(left + right[::-1], thickness)

    def wire(self, path: Sequence[Point], width: float, thickness: float) -> None:
        for ends in pairwise(path):
            self.band(ends, [width, width], thickness)


def unit(vector: Point) -> Point:
    return vector / abs(vector) if vector else 1


def downwards(degrees_back: float) -> Point:
    return -UP * cmath.rect(1, -math.radians(degrees_back))


def curve(start: Point, degrees_back: float, bend: float, length: float, steps: int = 4) -> list[Point]:
    """Sets off downwards and so many degrees back, and turns back by `bend` more on its way."""
    path = [start]
    for step in range(steps):
        path.append(path[-1] + downwards(degrees_back + bend * (step + 0.5) / steps) * length / steps)
    return path
