"""Experiments in copies of the working tree, here or on Dask. It knows the pipeline, and nothing of the game."""
