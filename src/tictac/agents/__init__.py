"""The `Player` interface, and every kind of player. Nothing here learns: `tictac.learners` does that."""
