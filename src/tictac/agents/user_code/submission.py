"""An agent's file as a player. It runs in a process of its own, so that a crash or a hang stops nothing else."""

from typing import Any

import numpy as np

from tictac.agents.user_code.function import AskedPlayer
from tictac.agents.user_code.process import AgentFile, Worker
from tictac.game.board import to_text
from tictac.game.game import Game

_BOARDS_AT_ONCE = 4096


class Submission(AskedPlayer):
    def __init__(self, game: Game, file: AgentFile) -> None:
        super().__init__(game)
        self.file, self.worker = file, Worker(file, game)
        self._game_seed: int | None = None
        self._is_playing = self._is_being_rated = False
        self.forfeits = file.options.forfeits
        self.failure: str | None = None  # the first forfeit since this was last cleared
        self.asked_tictac = False
        try:
            self._request([])  # which loads it
        except BaseException:
            self.close()
            raise

    def ask(self, boards: np.ndarray, draws: str = "") -> np.ndarray:
        texts = to_text(boards).tolist()
        chunks = [texts[start : start + _BOARDS_AT_ONCE] for start in range(0, len(texts), _BOARDS_AT_ONCE)]
        answers = [answer for chunk in chunks for answer in self._request(chunk, draws)]
        try:  # its code can write to the pipe too, so nothing that comes from there is taken on trust
            return self.as_array(boards, [dict(answer) for answer in answers])
        except (ValueError, TypeError, IndexError):
            self.worker.fail("it wrote into the pipe that carries its answers")

    def weights(self, boards: np.ndarray) -> np.ndarray:
        self._is_playing = False
        # On a large board the examiner gives each part of its work a time limit of its own.
        self._is_being_rated = self.game.fits_a_table
        try:
            return super().weights(boards)
        finally:
            self._is_being_rated = False

    def forget(self) -> None:
        self._request([], afresh=True)

    def reseed(self, seed: int) -> None:
        self._is_playing, self._game_seed = True, seed
        # Loading one that draws numbers again might give its own generator the same seed in every game.
        if not self.draws_numbers and not self.sees_images:
            self.forget()

    def close(self) -> None:
        self.worker.stop()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy gets a process of its own."""
        return Submission, (self.game, self.file)

    def _request(self, boards: list[str], draws: str = "", afresh: bool = False) -> list[Any]:
        seed, self._game_seed = (self._game_seed, None) if boards else (None, self._game_seed)
        reply = self.worker.ask(
            boards, adds_up=self._is_being_rated, draws=draws, afresh=afresh, game_seed=seed, watch=not self._is_playing
        )
        for fact in ("draws_numbers", "has_new_seeds", "returns_values", "sees_images", "asked_tictac"):
            setattr(self, fact, bool(reply.get(fact)))
        self.failure = self.failure or str(reply.get("failure") or "")[:2000] or None
        return list(reply.get("answers") or [])
