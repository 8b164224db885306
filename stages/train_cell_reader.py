"""Train the network that reads a straightened board."""

from stages.support.train_photo import train_photo
from tictac.photo.cell_examples import examples, loss_and_accuracy
from tictac.photo.cell_reader import CellReader

if __name__ == "__main__":
    train_photo("cell_reader", CellReader, examples, loss_and_accuracy)
