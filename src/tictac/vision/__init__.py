"""Networks that judge a picture of a board, and the loop that trains every network."""
