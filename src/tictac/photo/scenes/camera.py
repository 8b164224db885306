"""Where the camera stands, and what light, lens and compression do to a picture."""

import math

import cv2
import numpy as np

from tictac.photo.scenes.dice import Dice
from tictac.photo.scenes.strokes import turning

MAX_TURN = math.radians(38)
_LIGHT_SIDE = 64  # light varies slowly, so it is worked out small


def viewpoint(dice: Dice, side: int, cell_pixels: float, head_on: bool, reach: float = 1.3) -> np.ndarray:
    """A homography from cells to pixels that keeps `reach` cells around the middle in the frame."""
    stretch = math.exp(dice.gauss(0, 0.08 if head_on else 0.16))
    view = np.diag([cell_pixels * stretch, cell_pixels / stretch, 1])
    if not head_on:
        turn = dice.within(MAX_TURN) if dice.chance(0.45) else dice.gauss(0, 0.08)
        shear = dice.within(0.55) if dice.chance(0.2) else dice.gauss(0, 0.08)
        view[:2, :2] = turning(turn) @ [[1, shear], [0, 1]] @ view[:2, :2]
        view[2, :2] = dice.choice([0.01, 0.03, 0.06]) * dice.noise(2).clip(-2, 2)
    room = np.maximum(side / 2 - reach * np.abs(view[:2, :2]).sum(axis=1), 0.03 * side)
    right, down = (side / 2 + dice.within(limit) for limit in room)
    return np.array([[1, 0, right], [0, 1, down], [0, 0, 1]]) @ view


def _patch(dice: Dice) -> np.ndarray:
    """From 0 to 1: the shadow of a phone, or the beam of a torch, with a hard or a soft edge."""
    patch: np.ndarray = np.zeros((2 * _LIGHT_SIDE, 2 * _LIGHT_SIDE), np.float32)
    centre = dice.uniform(0, len(patch)), dice.uniform(0, len(patch))
    outline = centre, (dice.uniform(20, 150), dice.uniform(20, 150)), dice.uniform(0, 180)
    if dice.chance(0.5):
        cv2.ellipse(patch, outline, 1, -1)
    else:
        cv2.fillConvexPoly(patch, cv2.boxPoints(outline).astype(np.int32), 1)
    patch = cv2.resize(patch, (_LIGHT_SIDE, _LIGHT_SIDE), interpolation=cv2.INTER_AREA)
    patch = cv2.GaussianBlur(patch, (0, 0), dice.scale(0.3, 4))
    return patch if dice.chance(0.7) else 1 - patch


def photograph(dice: Dice, image: np.ndarray) -> np.ndarray:
    side = len(image)
    light = np.exp(dice.scale(0.02, 0.25) * dice.clouds(_LIGHT_SIDE, dice.randint(2, 4)))[..., None]
    light = light * (dice.scale(0.15, 0.6) if dice.chance(0.12) else dice.uniform(0.6, 1.1))
    light = light * np.exp(0.06 * dice.noise(3))
    for _ in range(dice.choice([0, 0, 1, 1, 2])):
        light *= 1 - _patch(dice)[..., None] * dice.uniform(0.1, 0.75) * np.exp(0.1 * dice.noise(3))
    lit = image * cv2.resize(light, (side, side))
    if dice.chance(0.15):
        glare = cv2.resize(dice.clouds(_LIGHT_SIDE, dice.randint(4, 9)).clip(1, 2) - 1, (side, side))
        lit += (glare * dice.uniform(0.2, 0.7))[..., None] * (255 - lit)
    if dice.chance(0.5):
        lit = cv2.GaussianBlur(lit, (0, 0), dice.scale(0.4, 1.5), sigmaY=dice.scale(0.4, 1.5))
    lit = cv2.scaleAdd(dice.noise(side, side, 3), dice.scale(0.4, 5), lit)
    return cv2.convertScaleAbs(lit)


def shade(dice: Dice, image: np.ndarray) -> np.ndarray:
    """A gradient, as a program lays over its colours."""
    gradient = cv2.resize(np.exp(0.2 * dice.noise(2, 2, 1) + 0.12 * dice.noise(2, 2, 3)), image.shape[:2])
    return cv2.convertScaleAbs(image * gradient, None, 1 / float(gradient.max()))


def compress(dice: Dice, image: np.ndarray) -> np.ndarray:
    _, data = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, dice.randint(30, 92)])
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR))
