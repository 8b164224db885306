"""Train EfficientNetV2, or another backbone in its place."""

from stages import params
from stages.support.train_on_split import train_on_split
from tictac.vision.networks import any_backbone, effnet
from tictac.vision.recipe import FineTuning

ARCHITECTURES = {**effnet.ARCHITECTURES, **any_backbone.ARCHITECTURES}

if __name__ == "__main__":
    train_on_split("effnet", params.read("effnet", FineTuning), ARCHITECTURES)
