"""A network of your own. Copy this file, change it, and train it:

cp own/example.py own/mine.py
dvc exp run -S '+own.mine={file: own/mine.py}'
"""

from torch import nn


def build(image_shape: tuple[int, int, int]) -> nn.Module:
    """Any module from a batch of images (n, *image_shape) to logits (n, 3) for tie, O and X.

    `image_shape` is (channels, height, width): (1, 28, 28) on 3x3. A pixel is 0 for paper and 1 for ink.
    To learn from what each cell holds as well, return a pair from forward: those logits, and
    logits (n, cells, 3) for empty, O and X.
    """
    channels, height, width = image_shape
    cells = (height + 2) // 10 * ((width + 2) // 10)  # a cell is 10 pixels wide, less 2 for the whole board
    return nn.Sequential(
        # Look for strokes. The padding makes each cell exactly 5 of these wider pixels across.
        nn.Conv2d(channels, 32, kernel_size=6, stride=2, padding=3),
        nn.BatchNorm2d(32),
        nn.ReLU(),
        nn.Conv2d(32, 16, kernel_size=3, padding=1),
        nn.BatchNorm2d(16),
        nn.ReLU(),
        # Keep the strongest sign of each, wherever in its cell the mark was drawn: (n, 16, rows, cols).
        nn.MaxPool2d(5),
        nn.Flatten(),
        # Weigh the cells together. There is no softmax at the end, because the loss applies its own.
        nn.Linear(16 * cells, 256),
        nn.BatchNorm1d(256),
        nn.ReLU(),
        nn.Linear(256, 256),
        nn.BatchNorm1d(256),
        nn.ReLU(),
        nn.Linear(256, 3),
    )
