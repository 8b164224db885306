"""The parts of `tictac judge`: its inputs, its results, and their text."""
