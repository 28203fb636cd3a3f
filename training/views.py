"""Turns invented guns into what the network sees. `haft-forge`'s `gun/view.rs` makes the same from a model."""

import cmath
import math
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from guns import Gun, invent
from sketch import Point

Grid = NDArray[np.float32]

COLUMNS, ROWS = 128, 64
# The share of the grid, along whichever side is reached first, that a gun fills.
FILLED = 0.94
# The natural logarithm of the most by which a thickness is seen to differ from the median.
THICKNESS_RANGE = 2.0
# Pieces are drawn this many times finer, so that any cell that they touch counts as solid.
FINER = 2


def example(seed: int) -> tuple[Grid, list[Point]]:
    """A view with the muzzle to the right and row 0 at the bottom, and where in it the grip and the trigger are."""
    random = Random(seed)
    gun = fitted(distorted(invent(random), random), random)
    return view(thicknesses(gun, random)), [gun.grip, gun.trigger]


def distorted(gun: Gun, random: Random) -> Gun:
    """Stretched, sheared and a little turned, as a stylist or a badly found bore would leave it."""
    tallness, shear = math.exp(random.gauss(0.03, 0.12)), random.gauss(0, 0.04)
    turn = cmath.rect(1, math.radians(random.gauss(0, 1.5) * (random.random() < 0.4)))
    return gun.moved(lambda at: complex(at.real + shear * at.imag, tallness * at.imag) * turn)


def fitted(gun: Gun, random: Random) -> Gun:
    corners = np.array([corner for piece in gun.sketch.pieces for corner in piece.corners])
    low, high = complex(corners.real.min(), corners.imag.min()), complex(corners.real.max(), corners.imag.max())
    size = high - low
    scale = FILLED * random.uniform(0.94, 1.03) * min(COLUMNS / size.real, ROWS / size.imag)
    middle = complex(COLUMNS / 2 + random.uniform(-2, 2), ROWS / 2 + random.uniform(-2, 2))
    return gun.moved(lambda at: (at - (low + high) / 2) * scale + middle)


def thicknesses(gun: Gun, random: Random) -> Grid:
    """Zero is air."""
    image = Image.new("F", (COLUMNS * FINER, ROWS * FINER))
    pen, is_cut_from_sheet = ImageDraw.Draw(image), random.random() < 0.12
    for piece in sorted(gun.sketch.pieces, key=lambda piece: piece.thickness):
        corners = [(corner.real * FINER, corner.imag * FINER) for corner in piece.corners]
        pen.polygon(corners, fill=1.0 if is_cut_from_sheet else piece.thickness)
    fine = np.asarray(image)
    quarters = np.stack([fine[row::FINER, column::FINER] for row in range(FINER) for column in range(FINER)])
    # Round parts thin towards their edges. A model is seen through scattered points, which may miss a side or a cell.
    roundness = random.random()
    grid = (1 - roundness) * quarters.max(axis=0) + roundness * quarters.mean(axis=0)
    noise = np.random.default_rng(random.getrandbits(32)).random(grid.shape, np.float32)
    missed = random.random() ** 6 * 0.12
    grid *= np.where(noise < missed, 0.01 * (noise > missed / 6), 1 + (noise - 0.5) * random.uniform(0, 0.3))
    return np.asarray(grid, np.float32)


def view(thickness: Grid) -> Grid:
    """Two channels: whether a cell is solid, and from -1 to 1 how thick it is against the rest."""
    is_solid = thickness > 0
    median = np.median(thickness[is_solid])
    relative = np.log(np.where(is_solid, thickness / median, 1)) / THICKNESS_RANGE
    return np.stack([is_solid, relative.clip(-1, 1)]).astype(np.float32)
