"""Judging a game that was never seen: families of line games, and one network that learns from them all."""
