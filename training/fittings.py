"""What an invented gun has besides its grip and trigger. Much of it looks like a grip, which is why it is here."""

from dataclasses import dataclass
from itertools import pairwise
from random import Random

from sketch import UP, Point, Sketch, curve


@dataclass
class Dice:
    random: Random

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def between(self, least: float, most: float) -> float:
        return self.random.uniform(least, most)

    def near(self, share: float) -> float:
        """A factor about 1."""
        return self.between(1 - share, 1 + share)

    def count(self, most: int) -> int:
        return self.random.randint(0, most)


@dataclass
class Body:
    """Its underside is at Y = 0."""

    back: float
    front: float
    height: float
    thickness: float

    def somewhere(self, dice: Dice) -> float:
        return dice.between(self.back, self.front)


def receiver(sketch: Sketch, dice: Dice, body: Body) -> None:
    joints = sorted([body.back, body.front, *(body.somewhere(dice) for _ in range(dice.count(4)))])
    for back, front in pairwise(joints):
        is_clear_of_hand = back > 0.8 or front < -0.6
        low = body.height * dice.between(-0.35, 0.35) * is_clear_of_hand
        high = body.height * dice.near(0.25)
        slants = [dice.between(-0.25, 0.25) * body.height * dice.chance(0.4) for _ in range(4)]
        corners = [
            complex(back - 0.03, low),
            complex(front + slants[0] + 0.1, low + slants[1] * is_clear_of_hand),
            complex(front + 0.03, high + slants[2]),
            complex(back - 0.1 + slants[3], high),
        ]
        sketch.slab(corners, body.thickness * dice.near(0.25))
    sketch.box(complex(body.back, 0.35 * body.height), complex(body.front, 0.7 * body.height), body.thickness * 0.6)


def lumps(sketch: Sketch, dice: Dice, body: Body, count: int) -> None:
    for _ in range(count):
        along = body.somewhere(dice)
        radii = complex(dice.between(0.08, 0.9), body.height * dice.between(0.1, 0.6))
        is_over_hand = abs(along - 0.3) < 0.6 + radii.real
        level = dice.between(radii.imag if is_over_hand else -0.1, body.height * 1.15)
        sides = dice.random.choice([3, 4, 4, 4, 6, 12])
        sketch.oval(complex(along, level), radii, body.thickness * dice.between(0.4, 1.7), sides)


def barrel(sketch: Sketch, dice: Dice, body: Body, longest: float) -> Point:
    """Returns the muzzle."""
    width = min(dice.between(0.12, 0.4) * max(1, body.height), body.height * 0.8)
    start = complex(body.front - 0.2, body.height * dice.between(0.45, 0.8))
    muzzle = start + 0.2 + longest * dice.between(0, 1) ** 1.5 * dice.chance(0.9)
    sketch.band([start, muzzle], [width * dice.between(1, 1.3), width], width)
    if dice.chance(0.3):
        under = start - UP * width * dice.between(0.8, 1.5) * dice.random.choice([1, 1, -1])
        sketch.wire([under, under + (muzzle - start) * dice.between(0.4, 1)], width * 0.8, width * 0.8)
    if dice.chance(0.45):
        girth, length = width * dice.between(1.2, 2.3), dice.between(0.1, 0.3 + longest * 0.3)
        sketch.band([muzzle - 0.05, muzzle + length], [girth * dice.near(0.25), girth], girth)
        muzzle += length
    if dice.chance(0.03):
        sketch.band([muzzle - 0.6 - UP * width, muzzle + dice.between(0.5, 2) - UP * width], [0.3, 0.05], 0.04)
    return muzzle


def stock(sketch: Sketch, dice: Dice, body: Body) -> Point:
    """Returns the toe of the butt."""
    top = complex(body.back + 0.1, body.height * dice.between(0.6, 1))
    neck = top - UP * body.height * dice.between(0.3, 0.9)
    heel = top + complex(-dice.between(1.3, 3.5), dice.between(-0.45, 0.15))
    toe = heel + complex(dice.between(-0.2, 0.35), -dice.between(0.6, 1.5))
    thickness = body.thickness * dice.between(0.6, 1.2)
    form = dice.random.choice(["solid", "solid", "on a tube", "on a tube", "open", "plate"])
    if form == "solid":
        knee = neck + (toe - neck) * dice.between(0.2, 0.7) + UP * dice.between(-0.15, 0.35)
        sketch.slab([top, heel, toe, knee, neck], thickness)
    elif form == "open":
        width = dice.between(0.06, 0.3)
        sketch.wire([top, heel, toe, neck + (toe - neck) * 0.5 + UP * dice.between(0, 0.3), neck], width, thickness)
    else:
        tube = dice.between(0.12, 0.4)
        sketch.wire([top - UP * tube / 2, heel - UP * tube / 2], tube, min(tube, thickness))
        reach = dice.between(0.1, 0.4) if form == "plate" else dice.between(0.4, 0.8) * abs(top - heel)
        shoulder = heel + reach
        under = shoulder - UP * dice.between(0.3, 0.7)
        sketch.slab([heel, shoulder, under, toe + min(reach, dice.between(0.1, 0.7)), toe], thickness)
    if dice.chance(0.5):
        sketch.wire([heel + UP * dice.between(0, 0.2), toe], dice.between(0.08, 0.3), thickness * 1.15)
    if dice.chance(0.2):
        cheek = heel + dice.between(0.2, 0.6)
        sketch.box(cheek, cheek + complex(dice.between(0.5, 1.2), dice.between(0.1, 0.35)), thickness)
    return toe


def bullpup_butt(sketch: Sketch, dice: Dice, body: Body) -> Point:
    """Returns its toe."""
    toe, reach = complex(body.back, -dice.between(0.1, 0.9)), dice.between(0.2, 1.3)
    corners = [complex(body.back, body.height), toe, toe + reach * dice.between(0.2, 1), body.back + reach + 0.2j]
    sketch.slab(corners, body.thickness * dice.near(0.2))
    return toe


def magazine(sketch: Sketch, dice: Dice, body: Body, along: float) -> None:
    root, thickness = complex(along, 0.2), dice.between(0.2, 0.36)
    form = dice.random.choice(["stick", "curved", "curved", "box", "drum"])
    if form == "drum":
        radius = dice.between(0.35, 0.8)
        radii = complex(radius * dice.random.choice([1, 0.55]), radius)
        sketch.oval(complex(along + 0.2, -0.6 * radius), radii, dice.between(0.4, 1.4))
    elif form == "box":
        size = complex(dice.between(0.6, 1.4), -dice.between(0.4, 1.4))
        sketch.box(root - 0.3, root - 0.3 + size, thickness * dice.between(1, 3.5))
    else:
        is_curved = form == "curved"
        width = dice.between(0.45, 0.8) if is_curved else dice.between(0.25, 0.7)
        path = curve(root, dice.between(-15, 12), -dice.between(8, 45) * is_curved, dice.between(0.7, 2.1))
        sketch.band(path, [width] * len(path), thickness)
    if dice.chance(0.5):
        sketch.box(root - 0.4, complex(along + 0.4, -dice.between(0.15, 0.45)), body.thickness)


def post(sketch: Sketch, dice: Dice, along: float) -> None:
    """A second grip."""
    path = curve(complex(along, 0.4), dice.between(-25, 18), 0, dice.between(1, 1.6))
    width = dice.between(0.25, 0.45)
    sketch.band(path, [width * dice.near(0.2) for _ in path], width * dice.between(0.7, 1))


def fore_end(sketch: Sketch, dice: Dice, body: Body, muzzle: Point) -> None:
    back = dice.between(0.9, max(body.front, 1))
    front = dice.between(back + 0.3, max(muzzle.real - 0.2, back + 0.4))
    low = body.height * dice.between(-0.5, 0.3)
    corners = [complex(back, low), complex(front - dice.between(0, 0.3), low + dice.between(0, 0.2))]
    sketch.slab([*corners, complex(front, muzzle.imag), complex(back, muzzle.imag)], body.thickness * dice.near(0.35))


def bipod(sketch: Sketch, dice: Dice, body: Body) -> None:
    root = complex(body.front * dice.between(0.8, 1.2), body.height / 2)
    leg = curve(root, dice.between(-85, 40), 0, dice.between(1.2, 2.8), 1)
    sketch.wire(leg, dice.between(0.06, 0.22), dice.between(0.3, 2))


def sling(sketch: Sketch, dice: Dice, body: Body) -> None:
    sag = dice.between(1, 2.5)
    shares = [step / 6 for step in range(7)]
    back = min(corner.real for piece in sketch.pieces for corner in piece.corners) + 0.4
    sketch.wire([complex(back + (body.front - back) * it, -4 * sag * it * (1 - it)) for it in shares], 0.05, 0.25)


def sights(sketch: Sketch, dice: Dice, body: Body, muzzle: Point) -> None:
    rear = complex(dice.between(body.back, 0.8), body.height * 0.8)
    for foot in (rear, muzzle - dice.between(0.1, 0.15 + 0.25 * muzzle.real)):
        if dice.chance(0.6):
            top = complex(foot.real, max(foot.imag + 0.15, body.height + dice.between(0, 0.4) ** 1.5 * 2))
            sketch.band([foot, top], [dice.between(0.08, 0.45), dice.between(0.04, 0.15)], dice.between(0.04, 0.25))
    if dice.chance(0.25):
        hammer = complex(max(body.back, -0.3) + 0.1, body.height * 0.7)
        sketch.wire([hammer, hammer + complex(-dice.between(0.1, 0.4), dice.between(0.1, 0.5))], 0.1, 0.08)


def scope(sketch: Sketch, dice: Dice, body: Body) -> None:
    width, length = dice.between(0.2, 0.55), min(dice.between(0.5, 3.4), body.front + 0.5)
    back = complex(dice.between(-0.8, 0.8), body.height + width / 2 + dice.between(0.05, 0.45))
    bells = [width * dice.between(1, 1.7) for _ in range(2)]
    path = [back + length * share for share in (0, 0.2, 0.3, 0.65, 0.8, 1)]
    sketch.band(path, [bells[0], bells[0], width, width, bells[1], bells[1]], width * 1.2)
    for mount in path[2:4] if dice.chance(0.7) else [(path[2] + path[3]) / 2]:
        sketch.wire([mount, complex(max(mount.real, body.back), body.height / 2)], dice.between(0.1, 0.4), width * 0.7)


def carrying_handle(sketch: Sketch, dice: Dice, body: Body) -> None:
    back = complex(dice.between(max(body.back, -1.2), 0.8), body.height * 0.8)
    front = complex(min(back.real + dice.between(1, 4), body.front), back.imag)
    rise = UP * (dice.between(0.3, 0.8) + body.height * 0.2)
    path = [back, back + rise + dice.between(0, 0.4), front + rise * dice.near(0.25) - dice.between(0, 0.5), front]
    sketch.wire(path[: dice.random.choice([3, 4, 4, 4])], dice.between(0.1, 0.3), dice.between(0.12, 0.35))


def tank(sketch: Sketch, dice: Dice, body: Body) -> None:
    radii = complex(dice.between(0.2, 1.2), dice.between(0.25, 0.7))
    centre = complex(body.somewhere(dice), body.height + radii.imag * dice.between(0.3, 0.9))
    sketch.oval(centre, radii, 2 * min(radii.real, radii.imag), dice.random.choice([4, 12]))


def cylinder(sketch: Sketch, dice: Dice, body: Body) -> None:
    back, girth = dice.between(0.25, 0.6), max(body.height * dice.between(0.75, 1.2), 0.35)
    sketch.wire([complex(back + it, body.height * 0.55) for it in (0, dice.between(0.4, 0.8))], girth, girth)


def tube_ends(sketch: Sketch, dice: Dice, body: Body, muzzle: Point) -> None:
    """A launcher's flared back, and its rocket."""
    level, girth = body.height / 2, body.height * dice.between(1.2, 2.3)
    if dice.chance(0.6):
        ends = [complex(body.back + 0.1, level), complex(body.back - dice.between(0.3, 1.3), level)]
        sketch.band(ends, [body.height * 0.7, girth], girth)
    if dice.chance(0.5):
        path = [muzzle + dice.between(0.9, 1.1) * it for it in (-0.1, 0.9, 1.4, 2.6)]
        sketch.band(path, [girth * 0.4, girth, girth, girth * 0.15], girth * 0.8)


def prod(sketch: Sketch, dice: Dice, body: Body) -> None:
    """From the side it is a low band that grows very thick towards its tips, where the string leaves it."""
    root = complex(body.front * dice.between(0.75, 1), body.height * dice.between(0.4, 1))
    sweep = complex(-dice.between(0.3, 2.2), dice.between(-0.05, 0.25)) * dice.random.choice([1, 1, 1, -0.5])
    span, height = dice.between(3, 7), dice.between(0.15, 0.7)
    latch = complex(dice.between(0.3, max(root.real + sweep.real, 0.4)), body.height + 0.05)
    for step in range(4):
        shares = [step / 4, (step + 1) / 4]
        sketch.wire([root + sweep * it for it in shares], height * (1 - step / 8), span * shares[1] ** 0.5)
        sketch.wire([latch + (root + sweep - latch) * it for it in shares], 0.04, span * shares[1])
    if dice.chance(0.4):
        sketch.wire([root, root + dice.between(0.6, 1.4)], 0.1, dice.between(0.1, 1.3))
