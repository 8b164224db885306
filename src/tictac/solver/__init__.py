"""The true result of a position under perfect play."""
