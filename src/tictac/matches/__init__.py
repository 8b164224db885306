"""Real games between agents: openings, a clock, ratings with intervals, and saved games."""
