"""Train the network of `start_alphazero` further, mostly on gomoku. `ship_alphazero` finishes it."""

from stages.support.release_alphazero import AFTER_GOMOKU, AFTER_START, train_and_save

if __name__ == "__main__":
    train_and_save("alphazero_gomoku", seed_name="further alphazero", start=AFTER_START, result=AFTER_GOMOKU)
