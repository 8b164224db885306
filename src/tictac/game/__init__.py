"""The game itself: rules, enumeration, symmetry and the solver. Nothing here learns."""
