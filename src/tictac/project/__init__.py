"""The DVC project around the library: its settings, the origin of each result, and its working tree."""
