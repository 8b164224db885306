"""Grids of DVC experiments on a Dask cluster. It knows the pipeline, and nothing of the game."""
