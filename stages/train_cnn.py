"""Train the paper's CNN, or a transformer in its place."""

from stages import params
from stages.train_on_split import train_on_split
from tictac.vision.networks import cnn, transformer
from tictac.vision.recipe import FineTuning

ARCHITECTURES = cnn.ARCHITECTURES | transformer.ARCHITECTURES

if __name__ == "__main__":
    train_on_split("cnn", params.read("cnn", FineTuning), ARCHITECTURES)
