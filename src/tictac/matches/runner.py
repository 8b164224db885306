"""Playing all the games of a match, on every core."""

import math
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import NamedTuple

from tictac.agents.perfect import hurried
from tictac.agents.player import Player
from tictac.agents.user_code.answers import AgentError
from tictac.core.processes import usable_cores
from tictac.core.seeds import derive_seed
from tictac.game.board import O, X
from tictac.matches.openings import Opening
from tictac.matches.referee import Played, play_game, warm_up

_KEPT_LOADED = 4  # agents in each thread


class Contestant(NamedTuple):
    name: str
    load: Callable[[], Player]  # a copy for one thread
    identity: str = ""  # a hash of its files, by which a resumed match knows that it is still the same
    is_code: bool = False  # a user's, in a process of its own
    is_borrowed: bool = False  # there is only the one copy, which is the caller's to close


class Rules(NamedTuple):
    openings: Sequence[Opening]
    seed: int = 0
    move_time: float | None = None  # which our own searches then use
    limit: float = math.inf  # seconds for a move
    seconds: float = math.inf  # for each pair and seat, on average, after which no further opening starts


class Fixture(NamedTuple):
    """One game that is to be played."""

    opening: int  # its index
    first: str
    second: str


def play_match(
    contestants: Sequence[Contestant], pairs: Sequence[tuple[str, str]], rules: Rules, done: Collection[Fixture] = ()
) -> Iterator[tuple[Fixture, Played]]:
    """Each game as it ends. They start opening by opening, so that a match which is cut short is still a fair one."""
    threads = 1 if any(each.is_borrowed for each in contestants) else usable_cores()
    tables = _Tables({each.name: each for each in contestants}, rules)
    running, spent = dict[Future[Played], Fixture](), 0.0

    def finished(until: int) -> Iterator[tuple[Fixture, Played]]:
        nonlocal spent
        while len(running) > until:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                spent += sum(future.result().seconds)
                yield running.pop(future), future.result()

    pool = ThreadPoolExecutor(threads)
    try:
        for opening in range(len(rules.openings)):
            if spent > 2 * len(pairs) * rules.seconds:
                break
            for fixture in (Fixture(opening, *seats) for pair in pairs for seats in (pair, pair[::-1])):
                if fixture not in done:
                    running[pool.submit(tables.play, fixture)] = fixture
                    yield from finished(until=threads)  # one more waits, so that no core does
        yield from finished(until=0)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        tables.close()


class _Tables:
    """Each thread plays with copies of its own, and keeps the last few loaded."""

    def __init__(self, contestants: dict[str, Contestant], rules: Rules) -> None:
        self._contestants, self._rules = contestants, rules
        self._loaded: dict[int, dict[str, Player]] = {}  # by thread, with the last one used at the end
        self._cannot_load: dict[str, str] = {}  # so that a loading which hangs is waited for once only

    def play(self, fixture: Fixture) -> Played:
        opening, names, players = self._rules.openings[fixture.opening], {X: fixture.first, O: fixture.second}, {}
        for side, name in names.items():
            try:
                players[side] = self._player(name)
            except AgentError as error:
                return Played(opening, X + O - side, self._cannot_load.setdefault(name, str(error)))
        played = play_game(players[X], players[O], opening, derive_seed(self._rules.seed, *fixture), self._rules.limit)
        for side, name in names.items():
            if played.is_forfeited_by(side):  # its next game gets a new process
                self._release(name, self._loaded[threading.get_ident()])
        return played

    def close(self) -> None:
        for players in list(self._loaded.values()):
            for name in list(players):
                self._release(name, players)

    def _player(self, name: str) -> Player:
        if name in self._cannot_load:
            raise AgentError(self._cannot_load[name])
        players = self._loaded.setdefault(threading.get_ident(), {})
        players[name] = players.pop(name) if name in players else self._load(name)
        if len(players) > _KEPT_LOADED:
            self._release(next(iter(players)), players)
        return players[name]

    def _load(self, name: str) -> Player:
        player, rules = self._contestants[name].load(), self._rules
        warm_up(player)
        return player.within(rules.move_time) if rules.move_time else hurried(player, rules.seconds, rules.limit)

    def _release(self, name: str, players: dict[str, Player]) -> None:
        player = players.pop(name, None)
        if player and not self._contestants[name].is_borrowed:
            player.close()
