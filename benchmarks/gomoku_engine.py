"""The shipped `alphazero` against a program that speaks the Gomocup protocol, at gomoku on 15×15.

Engines use only a part of the time that they are given. So each side gets a limit of its own, and the table shows what
each really took: choose the engine's limit so that the two agree.
"""

import argparse
from pathlib import Path

from benchmarks.record import Row, record
from tictac.agents.loading import load_player
from tictac.agents.user_code.process import CodeOptions
from tictac.examiner.progress import progress_bar
from tictac.game.notation import parse_size
from tictac.matches.openings import generate_openings
from tictac.matches.runner import Contestant, Rules, play_match
from tictac.matches.standings import Results

GOMOKU = parse_size("15x15x5")
OURS, THEIRS = "alphazero", "engine"


def match(engine: Path, our_limit: float, their_limit: float, games: int, seed: int) -> Row:
    their_options = CodeOptions(move_time=their_limit)
    contestants = [
        Contestant(OURS, lambda: load_player("shipped:alphazero", GOMOKU).within(our_limit)),
        Contestant(THEIRS, lambda: load_player(f"engine:{engine}", GOMOKU, their_options), is_code=True),
    ]
    openings, played = generate_openings(GOMOKU, games // 2, seed), {}
    with progress_bar("Playing", " games", games) as bar:
        for fixture, game in play_match(contestants, [(OURS, THEIRS)], Rules(openings, seed)):
            played[fixture] = game
            bar.update()

    results = Results([OURS, THEIRS], played, {}, [len(opening) for opening in openings])
    (share, low, high), standings = results.first_agents_share(), results.standings()
    return {
        "engine": engine.name,
        "games": len(played),
        "points": share,
        "low": low,
        "high": high,
        "seconds_per_move": standings.seconds_per_move[OURS],
        "peers_seconds_per_move": standings.seconds_per_move[THEIRS],
        "forfeits": standings.forfeits[OURS],
        "peers_forfeits": standings.forfeits[THEIRS],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", type=Path)
    parser.add_argument("--our-limit", type=float, default=0.2, help="seconds for a move")
    parser.add_argument("--their-limit", type=float, default=0.42)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0, help="of the openings; tune on others than the one you report")
    asked = parser.parse_args()
    row = match(asked.engine, asked.our_limit, asked.their_limit, asked.games, asked.seed)
    print(row)
    record(f"against_{asked.engine.name}", [row])


if __name__ == "__main__":
    main()
