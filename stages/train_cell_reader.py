"""Train the network that reads a straightened board."""

from stages.train_photo import train_photo
from tictac.photo.cell_lessons import grade, lessons
from tictac.photo.cell_reader import CellReader

if __name__ == "__main__":
    train_photo("cell_reader", CellReader, lessons, grade)
