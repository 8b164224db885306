"""Graph neural networks over the cells and lines of a game."""
