"""Plumbing that knows nothing of the game: errors, settings, seeds and file formats."""
