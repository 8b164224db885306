"""Players that are a function of a user's, in this process or in one of its own."""
