"""Deep Q-learning: a network that learns the value of each move from games against itself."""
