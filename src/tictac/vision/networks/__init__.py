"""One architecture a file. Each maps ink (n, 1, height, width) to an `Output`."""
