"""The reinforcement-learning algorithms, a module for each."""
