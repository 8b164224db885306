"""A small Gomocup engine, written from the specification alone. It takes the lowest empty cell.

Its arguments give it habits of real engines: `chatty`, `bare-cr`, `no-restart`, `deaf`, `suggests` or `illegal`.
It notes each command in the file that HEARD names.
"""

import os
import sys

habits, stones, size = sys.argv[1:], set(), (0, 0)


def say(line):
    sys.stdout.write(line + ("\r" if "bare-cr" in habits else "\n"))
    sys.stdout.flush()


def hear():
    line = sys.stdin.readline()
    if "HEARD" in os.environ:
        with open(os.environ["HEARD"], "a") as heard:  # noqa: PTH123
            heard.write(line)
    return line.strip() if line else "END"


def move():
    x, y = next((x, y) for y in range(size[1]) for x in range(size[0]) if (x, y) not in stones or "illegal" in habits)
    stones.add((x, y))
    if "chatty" in habits:
        say("MESSAGE thinking 1,2")
        say("DEBUG still thinking")
    if "suggests" in habits:
        say(f"SUGGEST {x},{y}")
        assert hear() == f"PLAY {x},{y}"
    say(f"{x},{y}")


def numbers(text):
    return tuple(map(int, text.split(",")))


while (line := hear()) != "END":
    command, _, rest = line.partition(" ")
    if command in ("START", "RECTSTART"):
        size = (numbers(rest) * 2)[:2]
        say("OK")
    elif command == "RESTART" and not {"no-restart", "deaf"} & set(habits):
        stones.clear()
        say("OK")
    elif command == "BOARD":  # like the usual template, it relies on RESTART to clear the board
        stones |= {numbers(stone)[:2] for stone in iter(hear, "DONE")}
        move()
    elif command in ("BEGIN", "TURN"):
        stones |= {numbers(rest)} if rest else set()
        move()
    elif command != "INFO" and "deaf" not in habits:
        say("UNKNOWN")
