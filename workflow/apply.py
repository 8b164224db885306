"""`dvc exp apply`, for an experiment that ran only some of the stages.

The command has no `--allow-missing`, so it fails on the outputs of every stage that nobody has run here.
"""

import sys

from tictac.core.errors import InputError
from workflow.dvc_command import opened_repo


def main(name: str) -> None:
    if not name:
        raise InputError("NAME should be an experiment; dvc exp list names them")
    with opened_repo() as repo:
        repo.experiments.apply(name, allow_missing=True)


if __name__ == "__main__":
    main(" ".join(sys.argv[1:]))
