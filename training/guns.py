"""Invents guns, real and fantastic, whose grips and triggers are known.

The unit is a hand's width. The origin is where the grip meets the underside of the body. Every range is meant to be
wider than real guns need, so that what stays the same across them all is what makes a gun a gun.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from random import Random

import fittings
from fittings import Body, Dice
from sketch import UP, Piece, Point, Sketch, curve, downwards


class Build(Enum):
    PISTOL = auto()
    REVOLVER = auto()
    STOCKLESS = auto()
    RIFLE = auto()
    BULLPUP = auto()
    HUNTING = auto()
    LAUNCHER = auto()
    CROSSBOW = auto()


SHARES = {
    Build.PISTOL: 14,
    Build.REVOLVER: 11,
    Build.STOCKLESS: 13,
    Build.RIFLE: 27,
    Build.BULLPUP: 10,
    Build.HUNTING: 12,
    Build.LAUNCHER: 5,
    Build.CROSSBOW: 8,
}
# The least and the most that the body runs behind the grip, and then ahead of it.
BODY_SPANS = {
    Build.PISTOL: ((0.1, 0.8), (0.9, 2.4)),
    Build.REVOLVER: ((-0.1, 0.3), (0.6, 1.8)),
    Build.STOCKLESS: ((0.1, 2.0), (1.3, 5.0)),
    Build.RIFLE: ((0.1, 1.6), (1.6, 5.5)),
    Build.BULLPUP: ((2.0, 4.2), (1.3, 4.0)),
    Build.HUNTING: ((0.0, 0.1), (1.5, 6.5)),
    Build.LAUNCHER: ((2.0, 7.0), (1.5, 5.0)),
    Build.CROSSBOW: ((0.0, 0.8), (2.5, 5.5)),
}
LONGEST_BARRELS = {Build.PISTOL: 0.8, Build.REVOLVER: 3.0, Build.RIFLE: 5.0, Build.HUNTING: 5.0, Build.CROSSBOW: 0.5}


@dataclass
class Gun:
    sketch: Sketch
    grip: Point
    trigger: Point

    def moved(self, move: Callable[[Point], Point]) -> "Gun":
        pieces = [Piece([move(corner) for corner in it.corners], it.thickness) for it in self.sketch.pieces]
        return Gun(Sketch(pieces), move(self.grip), move(self.trigger))


@dataclass
class Hold:
    """Where the fist is, where the front of the grip meets the body, and the grip's foot."""

    fist: Point
    throat: Point
    foot: Point


def invent(random: Random) -> Gun:
    dice, sketch = Dice(random), Sketch()
    build = random.choices(list(SHARES), list(SHARES.values()))[0]
    body = add_body(sketch, dice, build)
    hold = add_hold(sketch, dice, build, body)
    trigger = add_trigger(sketch, dice, hold)
    muzzle = fittings.barrel(sketch, dice, body, LONGEST_BARRELS.get(build, 2.5))
    add_fittings(sketch, dice, build, body, muzzle)
    return Gun(sketch, hold.fist, trigger)


def add_body(sketch: Sketch, dice: Dice, build: Build) -> Body:
    is_stylised = dice.chance(0.45)
    behind, ahead = (dice.between(*span) for span in BODY_SPANS[build])
    height = dice.between(0.5, 1.5) if is_stylised else dice.between(0.3, 0.75)
    height *= 0.7 if build in (Build.PISTOL, Build.HUNTING, Build.CROSSBOW) else 1
    thickness = dice.between(0.3, 0.9) if is_stylised else dice.between(0.25, 0.5)
    body = Body(-behind, ahead * (dice.between(0.65, 1) if is_stylised else 1), height, thickness)
    fittings.receiver(sketch, dice, body)
    fittings.lumps(sketch, dice, body, dice.count(8 if is_stylised else 3))
    return body


def add_hold(sketch: Sketch, dice: Dice, build: Build, body: Body) -> Hold:
    is_wooden = build is Build.HUNTING or (build is Build.CROSSBOW and dice.chance(0.5))
    if is_wooden:
        return add_wrist(sketch, dice, body)
    is_curved = dice.chance({Build.REVOLVER: 0.85, Build.STOCKLESS: 0.25, Build.PISTOL: 0.15}.get(build, 0))
    hold = add_curved_grip(sketch, dice, body) if is_curved else add_pistol_grip(sketch, dice, body)
    if build is Build.RIFLE or (build is Build.CROSSBOW and dice.chance(0.8)):
        toe = fittings.stock(sketch, dice, body)
        if dice.chance(0.17):
            sketch.wire([hold.foot, toe], dice.between(0.1, 0.45), body.thickness * dice.between(0.5, 1))
    if build is Build.BULLPUP:
        toe = fittings.bullpup_butt(sketch, dice, body)
        if dice.chance(0.25):
            sketch.wire([hold.foot, toe], dice.between(0.1, 0.4), body.thickness * dice.between(0.5, 1))
    return hold


def add_pistol_grip(sketch: Sketch, dice: Dice, body: Body) -> Hold:
    rake = dice.random.triangular(-4, 48, 18)
    depth, length = dice.between(0.3, 0.62), dice.between(0.7, 1.35)
    path = curve(0.15 * UP, rake, dice.between(-18, 12), length + 0.15)
    flare = dice.between(-0.2, 0.3)
    widths = [depth * (1 + flare * step / 4) * dice.near(0.1) for step in range(5)]
    widths[0] *= dice.between(1, 1.6)
    thickness = min(dice.between(0.22, 0.45), body.thickness * 1.15)
    sketch.band(path, widths, thickness)
    if dice.chance(0.4):
        cap = complex(widths[-1] * dice.between(0.5, 0.8), dice.between(0.04, 0.13))
        sketch.box(path[-1] - cap, path[-1] + cap, thickness * dice.between(0.9, 1.3))
    if dice.chance(0.08):
        magazine = [path[-1], path[-1] + downwards(rake) * dice.between(0.3, 1)]
        sketch.wire(magazine, depth * 0.7, thickness * 0.7)
    return Hold(path[0] + downwards(rake) * (0.15 + min(length, 1) * 0.52), depth / 2, path[-1])


def add_curved_grip(sketch: Sketch, dice: Dice, body: Body) -> Hold:
    """As on a revolver, a flintlock or a sawn-off shotgun."""
    start = complex(0.1, body.height * dice.between(0.15, 0.5))
    path = curve(start, dice.between(50, 88), -dice.between(15, 75), dice.between(1.1, 1.7))
    neck, butt = dice.between(0.25, 0.5), dice.between(0.33, 0.7)
    thickness = dice.between(0.25, 0.45)
    sketch.band(path, [max(neck, body.height * 0.8), neck, neck * 1.1, (neck + butt) / 2, butt], thickness)
    sketch.box(complex(-0.05, 0), complex(0.4, body.height * 0.8), body.thickness * 0.8)
    if dice.chance(0.3):
        sketch.oval(path[-1], complex(butt, butt) * dice.between(0.5, 0.65), thickness * 1.2)
    return Hold((path[2] * 3 + path[3]) / 4, dice.between(-0.1, 0.15), path[-1])


def add_wrist(sketch: Sketch, dice: Dice, body: Body) -> Hold:
    """A stock that is held by its narrow part."""
    slope, neck = dice.between(4, 36), dice.between(0.3, 0.5)
    start, thickness = complex(0.1, body.height / 2), dice.between(0.3, 0.48)
    end = start + downwards(90 - slope) * dice.between(0.9, 1.3)
    sketch.band([start, (start + end) / 2, end], [body.height, neck, neck * dice.between(1, 1.3)], thickness)
    heel = end + complex(-dice.between(1, 2.6), dice.between(-0.45, 0.45))
    comb = end + complex(-dice.between(0.05, 0.4), neck / 2 + dice.between(-0.1, 0.3))
    toe = heel + complex(dice.between(-0.15, 0.25), -dice.between(0.6, 1.4))
    under = end - UP * neck * 0.55
    cap = under + complex(0.05, -dice.between(0.1, 0.45)) if dice.chance(0.5) else under
    outline = [end + UP * neck / 2, comb, heel, toe, under - 0.45 - 0.12 * UP, cap - 0.3, cap, under + 0.3 + 0.1 * UP]
    sketch.slab(outline, thickness * dice.between(0.9, 1.3))
    return Hold(start * 0.4 + end * 0.6, dice.between(-0.25, 0.05), under)


def add_trigger(sketch: Sketch, dice: Dice, hold: Hold) -> Point:
    """Low-poly guns often have no guard, and some have no trigger."""
    depth, length, metal = dice.between(0.2, 0.42), dice.between(0.35, 0.75), dice.between(0.04, 0.2)
    root = hold.throat + length * dice.between(0.1, 0.45)
    blade = curve(root + 0.08 * UP, dice.between(0, 20), -dice.between(0, 70), depth * dice.between(0.8, 1.1), 3)
    if dice.chance(0.83):
        width = dice.between(0.04, 0.16)
        sketch.band(blade, [width * 1.5, width, width, width * 0.5], metal)
    wire, front = dice.between(0.02, 0.1), hold.throat + length
    back = hold.throat - 0.2 - UP * depth * dice.between(0.7, 1.1)
    if dice.chance(0.66):
        chamfer = dice.between(0, 0.5) * depth
        guard = [front + 0.1 * UP, front - UP * (depth - chamfer), front - chamfer - UP * depth, back]
        sketch.wire(guard, wire, metal * dice.between(1, 1.6))
        if dice.chance(0.06):
            sketch.slab([*guard, hold.throat], 0.01)
    elif dice.chance(0.35):
        corner = complex(front.real + dice.between(-0.4, 0.4), hold.foot.imag)
        sketch.wire([front + dice.between(0, 0.8) + 0.1 * UP, corner, hold.foot], wire * 2, metal * 1.6)
    return blade[2]


def add_fittings(sketch: Sketch, dice: Dice, build: Build, body: Body, muzzle: Point) -> None:
    is_long = build not in (Build.PISTOL, Build.REVOLVER)
    fittings.sights(sketch, dice, body, muzzle)
    if dice.chance(0.5 if is_long else 0.15):
        add_on_top = dice.random.choice([fittings.scope, fittings.scope, fittings.carrying_handle, fittings.tank])
        add_on_top(sketch, dice, body)
    if build is Build.REVOLVER or dice.chance(0.05):
        fittings.cylinder(sketch, dice, body)
    if build is Build.CROSSBOW:
        fittings.prod(sketch, dice, body)
    if build is Build.LAUNCHER:
        fittings.tube_ends(sketch, dice, body, muzzle)
    if dice.chance({Build.RIFLE: 0.75, Build.STOCKLESS: 0.55, Build.HUNTING: 0.25}.get(build, 0.06)):
        fittings.magazine(sketch, dice, body, dice.between(0.95, 1.8))
    if dice.chance({Build.BULLPUP: 0.7, Build.LAUNCHER: 0.1}.get(build, 0)):
        fittings.magazine(sketch, dice, body, dice.between(body.back + 0.6, -1.1))
    if dice.chance(0.55 if is_long else 0.25):
        fittings.fore_end(sketch, dice, body, muzzle)
    if is_long and dice.chance(0.6 if build is Build.LAUNCHER else 0.17):
        is_behind = build is Build.LAUNCHER and dice.chance(0.5)
        fittings.post(sketch, dice, -dice.between(1.1, 1.9) if is_behind else dice.between(1.2, max(body.front, 1.3)))
    if is_long and dice.chance(0.12):
        fittings.bipod(sketch, dice, body)
    if is_long and dice.chance(0.04):
        fittings.sling(sketch, dice, body)
