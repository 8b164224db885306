"""Train the network that finds a board in a picture."""

from stages.support.train_photo import train_photo
from tictac.photo.finder import Finder
from tictac.photo.finder_examples import examples, loss_and_accuracy

if __name__ == "__main__":
    train_photo("finder", Finder, examples, loss_and_accuracy)
