"""One type of game, its rules as pure functions on arrays of boards, and its notation and symmetry."""
