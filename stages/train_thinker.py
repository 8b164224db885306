"""Train our own small network."""

from stages import params
from stages.support.train_on_split import train_on_split
from tictac.vision.networks import thinker

if __name__ == "__main__":
    train_on_split("thinker", params.read("thinker", thinker.ThinkerRecipe), thinker.ARCHITECTURES)
