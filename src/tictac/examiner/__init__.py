"""How good a player is: ratings, mistakes, explanations and tournaments."""
