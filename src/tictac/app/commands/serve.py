"""Starting the web page."""

import ipaddress
import os
import secrets
import signal
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil
import segno
import uvicorn

from tictac.agents.user_code.process import CodeOptions
from tictac.app.web.opponents import GAMES, HAS_TORCH, Opponent, guests, our_opponents
from tictac.app.web.play_routes import agents_move
from tictac.app.web.server import make_app
from tictac.core.errors import InputError
from tictac.examiner.copies import Sharing
from tictac.game.game import Game
from tictac.matches.saved import SavedTournament, is_a_tournament
from tictac.solver.proof_search import ProofSolver


def serve_page(
    agents: Sequence[str],
    *,
    host: str | None,
    port: int,
    game: Game | None,
    options: CodeOptions,
    leaders: int,
    sharing: Sharing,
) -> None:
    if host is not None and not host.strip():
        raise InputError("--host should be an address of this computer, or 0.0.0.0 for all of them")
    if game and not game.in_a_row:
        raise InputError(f"--board: the page shows only flat grids, and not {game}")
    if HAS_TORCH:
        import torch

        torch.set_num_threads(1)  # the cores go to the requests, which come several at a time
    tournaments = {agent: SavedTournament(Path(agent)) for agent in agents if is_a_tournament(Path(agent))}
    agents = [agent for agent in agents if agent not in tournaments]
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the guests' copies are removed then too
    with (
        _listen(host or "127.0.0.1", port) as listener,
        guests(agents, game, options, leaders=leaders, sharing=sharing) as brought,
    ):
        first_game = game or next((each.games[0] for each in brought.values()), GAMES[0])
        ours, key = our_opponents(first_game), secrets.token_hex(8) if host else None
        if key:
            _warm_up(ours)
        address, port = listener.getsockname()[:2]
        _announce(address, port, key)
        config = uvicorn.Config(
            make_app(brought | ours, key, first_game, list(tournaments.values())),
            log_level="warning",
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=2,
        )
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    """A system also lets us listen on a broadcast address, at which nobody could reach us."""
    family, own = socket.AF_INET6 if ":" in host else socket.AF_INET, _own_addresses(socket.AF_INET)
    try:
        address = ipaddress.ip_address(socket.getaddrinfo(host, port, family)[0][4][0])
    except (OSError, UnicodeError):
        address = None
    if not address or not (address.is_loopback or address.is_unspecified or str(address) in _own_addresses(family)):
        raise InputError(f"--host {host}: should be an address of this computer ({', '.join(own)}), or 0.0.0.0 for all")
    try:
        listener = socket.create_server((str(address), port), family=family)
    except OSError as error:
        raise InputError(f"port {port}: {os.strerror(error.errno or 0)}; choose another with --port") from None
    # asyncio turns Nagle's algorithm off only where the protocol is named. Left on, it delays each answer by 40 ms.
    return socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP, listener.detach())


def _own_addresses(family: socket.AddressFamily) -> list[str]:
    """Those that other devices may reach, or else the loopback one."""
    are_up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        ipaddress.ip_address(each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in are_up and each.family == family
    ]
    return list(map(str, [each for each in found if not (each.is_loopback or each.is_link_local)] or found[:1]))


def _warm_up(opponents: dict[str, Opponent]) -> None:
    """A class starts all at once, and should not wait while networks load and numba compiles."""
    for name, opponent in opponents.items():
        for game in opponent.games:
            agents_move(name, opponent, game, "." * game.cells, "X")
    ProofSolver(GAMES[-1])


def _announce(address: str, port: int, key: str | None) -> None:
    is_any, family = ipaddress.ip_address(address).is_unspecified, socket.AF_INET6 if ":" in address else socket.AF_INET
    hosts = [f"[{each}]" if ":" in each else each for each in (_own_addresses(family) if is_any else [address])]
    link, *others = (f"http://{host}:{port}/{f'?key={key}' if key else ''}" for host in hosts)
    print(f"Open {link} in a browser. Ctrl-C stops the server.")
    if key:
        segno.make(link, micro=False).terminal(compact=sys.stdout.encoding.lower() == "utf-8")
        if others:
            print("If a phone cannot reach that, give --host the address of one of these:", *others, sep="\n  ")
        print("Anyone with the link can play and send pictures. Nothing is encrypted, so use a network that you trust.")
    sys.stdout.flush()
