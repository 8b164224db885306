"""Reading a board from a real photo: one network finds it, and another reads its cells."""
