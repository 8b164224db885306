"""Saying why an agent's file failed, in a way that its author can act on."""

import traceback
from pathlib import Path

from tictac.agents.user_code.answers import AgentError, shown

LONGEST = 200  # characters of the agent's own words that are passed on
GUARD_ADVICE = 'put what should not run on import under `if __name__ == "__main__":`'


def describe_failure(error: BaseException, path: Path, when: str) -> str:
    if isinstance(error, AgentError):
        return str(error)
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(str(path))]
    where = f" at line {frames[-1].lineno}{frames[-1].filename.removeprefix(str(path))}" if frames else ""
    is_loading = when == "while loading"
    if isinstance(error, SystemExit):
        exited = f"{when} it exited{where}"
        return f"{exited}; {GUARD_ADVICE}" if is_loading else exited
    words = " ".join(str(error).replace(f"{path.parent}/", "").split())[:LONGEST]
    crash = f"{when} it crashed{where}: {type(error).__name__}: {words}".rstrip(": ")
    if isinstance(error, EOFError) and "reading a line" in words:
        unanswered = f"{crash}; nobody answers its input()"
        return f"{unanswered}, so {GUARD_ADVICE}" if is_loading else unanswered
    if isinstance(error, MemoryError):
        return f"{crash}; --memory raises the limit"
    return crash


def describe_arguments(arguments: tuple[object, ...]) -> str:
    def described(argument: object) -> str:
        if isinstance(argument, dict) and "observation" in argument:
            return "PettingZoo's dictionary of observation and action_mask"
        return f"an array of shape {argument.shape}" if hasattr(argument, "shape") else shown(argument)

    return "it was given " + " and ".join(map(described, arguments))
