"""Ready opponents: turns a name, a file, a function or a trained network into a `Player`.

Nothing here learns. The learners, and the `Player` interface itself, are in `tictac.agents`.
"""
