"""Where the camera stands, and what light, lens and compression do to a picture."""

import math

import cv2
import numpy as np

from tictac.photo.scenes.randomness import SceneRandom
from tictac.photo.scenes.strokes import turning

MAX_TURN = math.radians(38)
_LIGHT_SIDE = 64  # light varies slowly, so it is worked out small


def viewpoint(rng: SceneRandom, side: int, cell_pixels: float, head_on: bool, reach: float = 1.3) -> np.ndarray:
    """A homography from cells to pixels that keeps `reach` cells around the middle in the frame."""
    stretch = math.exp(rng.gauss(0, 0.08 if head_on else 0.16))
    view = np.diag([cell_pixels * stretch, cell_pixels / stretch, 1])
    if not head_on:
        turn = rng.within(MAX_TURN) if rng.chance(0.45) else rng.gauss(0, 0.08)
        shear = rng.within(0.55) if rng.chance(0.2) else rng.gauss(0, 0.08)
        view[:2, :2] = turning(turn) @ [[1, shear], [0, 1]] @ view[:2, :2]
        view[2, :2] = rng.choice([0.01, 0.03, 0.06]) * rng.noise(2).clip(-2, 2)
    room = np.maximum(side / 2 - reach * np.abs(view[:2, :2]).sum(axis=1), 0.03 * side)
    right, down = (side / 2 + rng.within(limit) for limit in room)
    return np.array([[1, 0, right], [0, 1, down], [0, 0, 1]]) @ view


def _patch(rng: SceneRandom) -> np.ndarray:
    """From 0 to 1: the shadow of a phone, or the beam of a torch, with a hard or a soft edge."""
    patch: np.ndarray = np.zeros((2 * _LIGHT_SIDE, 2 * _LIGHT_SIDE), np.float32)
    centre = rng.uniform(0, len(patch)), rng.uniform(0, len(patch))
    outline = centre, (rng.uniform(20, 150), rng.uniform(20, 150)), rng.uniform(0, 180)
    if rng.chance(0.5):
        cv2.ellipse(patch, outline, 1, -1)
    else:
        cv2.fillConvexPoly(patch, cv2.boxPoints(outline).astype(np.int32), 1)
    patch = cv2.resize(patch, (_LIGHT_SIDE, _LIGHT_SIDE), interpolation=cv2.INTER_AREA)
    patch = cv2.GaussianBlur(patch, (0, 0), rng.scale(0.3, 4))
    return patch if rng.chance(0.7) else 1 - patch


def photograph(rng: SceneRandom, image: np.ndarray) -> np.ndarray:
    side = len(image)
    light = np.exp(rng.scale(0.02, 0.25) * rng.clouds(_LIGHT_SIDE, rng.randint(2, 4)))[..., None]
    is_dim = rng.chance(0.22)
    light = light * (rng.scale(0.12, 0.6) if is_dim else rng.uniform(0.6, 1.1))
    light = light * np.exp((0.15 if is_dim else 0.06) * rng.noise(3))  # a weak lamp has more of a colour
    for _ in range(rng.choice([0, 0, 1, 1, 2])):
        light *= 1 - _patch(rng)[..., None] * rng.uniform(0.1, 0.75) * np.exp(0.1 * rng.noise(3))
    lit = image * cv2.resize(light, (side, side))
    if rng.chance(0.15):
        glare = cv2.resize(rng.clouds(_LIGHT_SIDE, rng.randint(4, 9)).clip(1, 2) - 1, (side, side))
        lit += (glare * rng.uniform(0.2, 0.7))[..., None] * (255 - lit)
    if rng.chance(0.5):
        lit = cv2.GaussianBlur(lit, (0, 0), rng.scale(0.4, 1.5), sigmaY=rng.scale(0.4, 1.5))
    lit = cv2.scaleAdd(rng.noise(side, side, 3), rng.scale(0.4, 5), lit)
    return cv2.convertScaleAbs(lit)


def shade(rng: SceneRandom, image: np.ndarray) -> np.ndarray:
    """A gradient, as a program lays over its colours."""
    gradient = cv2.resize(np.exp(0.2 * rng.noise(2, 2, 1) + 0.12 * rng.noise(2, 2, 3)), image.shape[:2])
    return cv2.convertScaleAbs(image * gradient, None, 1 / float(gradient.max()))


def compress(rng: SceneRandom, image: np.ndarray) -> np.ndarray:
    _, data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(30, 92)])
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
