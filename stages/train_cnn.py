"""Train the paper's CNN, or another backbone in its place."""

from stages import params
from stages.support.train_on_split import train_on_split
from tictac.vision.networks import any_backbone, cnn
from tictac.vision.recipe import FineTuning

ARCHITECTURES = {**cnn.ARCHITECTURES, **any_backbone.ARCHITECTURES}

if __name__ == "__main__":
    train_on_split("cnn", params.read("cnn", FineTuning), ARCHITECTURES)
