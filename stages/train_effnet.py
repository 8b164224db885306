"""Train EfficientNetV2, or a transformer in its place."""

from stages import params
from stages.train_on_split import train_on_split
from tictac.vision.networks import effnet, transformer
from tictac.vision.recipe import FineTuning

ARCHITECTURES = effnet.ARCHITECTURES | transformer.ARCHITECTURES

if __name__ == "__main__":
    train_on_split("effnet", params.read("effnet", FineTuning), ARCHITECTURES)
