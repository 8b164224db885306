"""Train the network that finds a board in a picture."""

from stages.train_photo import train_photo
from tictac.photo.finder import Finder
from tictac.photo.finder_lessons import grade, lessons

if __name__ == "__main__":
    train_photo("finder", Finder, lessons, grade)
