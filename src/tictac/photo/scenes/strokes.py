"""Generated pen paths: arrays (points, 2) of x and y, in cells. `shake` is 0 for print and about 1 for a pen."""

import math

import numpy as np

from tictac.photo.scenes.randomness import SceneRandom

Point = tuple[float, float]

_LONG, _SHORT = np.linspace(0, 1, 28), np.linspace(0, 1, 6)
_ANGLES = math.pi / 2 * (np.arange(2, 6)[:, None] + _SHORT)
_QUARTERS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], 2)  # of a circle (4, 6, 2), clockwise from the top left


def turning(angle: float) -> np.ndarray:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def line(rng: SceneRandom, start: Point, end: Point, waviness: float) -> np.ndarray:
    right, down = end[0] - start[0], end[1] - start[1]
    length = math.hypot(right, down) or 1
    aside = sum(
        waviness * rng.random() * np.sin(_LONG * length * rng.uniform(*waves) + rng.within(math.pi))
        for waves in ((1, 4), (4, 9))
    )
    across = aside / length
    return np.stack([start[0] + _LONG * right - across * down, start[1] + _LONG * down + across * right], 1)


def cross(rng: SceneRandom, shake: float) -> list[np.ndarray]:
    """An X of radius about 1 around the origin. A hasty one may stand like a plus, or have a short arm."""
    turn = rng.within(math.pi / 3) if rng.chance(0.2 * shake) else 0
    arms = []
    for slope in (1, -1):
        along = _SHORT * 2 - 1
        along = along * (1 + shake * rng.within(0.25)) + shake * rng.within(0.22)
        if rng.chance(0.1 * shake):
            along = along * rng.uniform(0.5, 0.75) + rng.within(0.3)
        bow = shake * rng.within(0.2) * along**2 + shake * rng.within(0.1)
        angle = turn + slope * math.pi / 4 + shake * rng.within(0.22)
        arms.append(1.2 * np.stack([along, bow], 1) @ turning(angle).T)
    if rng.chance(0.06 * shake):
        return [np.concatenate([arms[0], arms[1][::-1]])]  # the pen was not lifted
    if rng.chance(0.1 * shake):
        arms += [arm + 0.08 * rng.noise(2) for arm in arms]
    return arms


def ring(rng: SceneRandom, shake: float) -> list[np.ndarray]:
    """An O of radius about 1 around the origin: closed, left open, gone round twice, or with a tail."""
    turns = rng.choice([1, 1.05, rng.uniform(0.8, 1), rng.uniform(1, 1.3), rng.uniform(1, 2.1)]) if shake else 1
    angles = rng.within(math.pi) + 2 * math.pi * turns * _LONG
    lumps = sum(rng.within(size) * np.sin(n * angles + rng.within(math.pi)) for n, size in ((2, 0.15), (3, 0.08)))
    radii = 1 + shake * (lumps + rng.within(0.3) * (_LONG - 0.5))
    loop = np.stack([radii * np.cos(angles), radii * np.sin(angles)], 1)
    if turns >= 1 and rng.chance(0.2 * shake):
        return [0.85 * np.concatenate([loop, _tail(rng, loop)])]
    return [loop]


def _tail(rng: SceneRandom, path: np.ndarray) -> np.ndarray:
    """The pen runs on from the end of `path`, and curves a little."""
    heading = path[-1] - path[-2]
    heading = heading / np.hypot(*heading) @ turning(rng.within(0.5))
    length, curve = rng.uniform(0.7, 1.7), rng.uniform(-0.15, 0.4)
    along = _SHORT[1:, None]
    return path[-1] + length * (along * heading + curve * along**2 * (heading @ turning(-math.pi / 2)))


def mark(rng: SceneRandom, symbol: str, centre: Point, radius: float, shake: float) -> list[np.ndarray]:
    paths = cross(rng, shake) if symbol == "X" else ring(rng, shake)
    stretch = math.exp(rng.within(0.1 + 0.25 * shake))
    form = turning(shake * rng.gauss(0, 0.2)) @ [[stretch, shake * rng.gauss(0, 0.18)], [0, 1 / stretch]]
    return [centre + radius * path @ form.T for path in paths]


def box(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom], [left, top]], float)


def rounded_box(low: np.ndarray, high: np.ndarray, radius: float) -> np.ndarray:
    radius = min(radius, *(high - low) / 2)
    if not radius:
        return box(*low, *high)
    outline = (box(*(low + radius), *(high - radius))[:4, None] + radius * _QUARTERS).reshape(-1, 2)
    return np.concatenate([outline, outline[:1]])


def scribble(rng: SceneRandom, start: Point, height: float) -> np.ndarray:
    """Loops that pass for a written word."""
    phase = np.linspace(0, rng.uniform(10, 40), 60)
    xs = 0.15 * phase + 0.35 * np.cos(phase * rng.uniform(0.8, 1.2))
    ys = 0.5 * np.sin(phase) * (1 + 0.6 * np.sin(phase * rng.uniform(0.2, 0.7)))
    return start + height * np.stack([xs, ys], 1)
