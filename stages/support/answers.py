"""A network's answers as a table."""

import numpy as np
import pandas as pd

from tictac.game.board import to_text
from tictac.vision.model import Model
from tictac.vision.predict import predict


def answers_to(images: np.ndarray, model: Model) -> pd.DataFrame:
    prediction = predict(model.network, images)
    read = None if prediction.boards is None else to_text(prediction.boards)
    return pd.DataFrame({"predicted": prediction.labels, "board_read": read})
