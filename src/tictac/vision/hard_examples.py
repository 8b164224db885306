"""Hard-example sampling: the images that a network still gets wrong are drawn more often than the others."""

import numpy as np
import torch
from torch import Tensor

from tictac.game.examples import Examples
from tictac.game.symmetry import symmetry_classes

_STEP_SIZE = 0.3  # of the running mean


class HardExampleSampler:
    """Keeps an error for each training position: a running mean of the chance given to wrong labels.

    A position shares it with its mirror images. Any one image comes round too rarely for its own to stay current.
    """

    def __init__(self, examples: Examples, device: torch.device) -> None:
        classes, class_of_image = np.unique(symmetry_classes(examples.game, examples.boards), return_inverse=True)
        self.class_of_image = torch.as_tensor(class_of_image).to(device)  # (images,)
        self.errors = torch.ones(len(classes), device=device)

    def draw(self, count: int, strength: float) -> Tensor:
        """The rows of one batch. `strength` is the share of the chance that goes by the error; the rest is even."""
        errors = self.errors[self.class_of_image] + 1e-12  # so that a network without any error still gets images
        return torch.multinomial(1 - strength + strength * errors / errors.mean(), count)

    def observe(self, rows: Tensor, verdict: Tensor, labels: Tensor) -> None:
        """Take in the logits (n, 3) that the images of those rows were given."""
        wrong = 1 - verdict.detach().float().softmax(1).gather(1, labels[:, None])[:, 0]
        classes = self.class_of_image[rows]
        # A class can occur twice in a batch. Its largest value counts, whatever the order of the writes.
        updated = self.errors[classes].lerp(wrong.nan_to_num(1), _STEP_SIZE)
        self.errors.scatter_reduce_(0, classes, updated, "amax", include_self=False)
