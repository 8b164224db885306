"""Go back to the last commit's settings and results. Every other file keeps its edits."""

from pathlib import Path

from tictac.project.git import Repository
from workflow.results import keep_results, put_in_place, uncommitted_results


def main() -> None:
    repository = Repository.around(Path())
    kept, paths = keep_results(repository, "before-restore"), uncommitted_results(repository)
    staged = set(paths).intersection(repository.differing("--cached"))
    if staged:  # as `dvc exp run` leaves them
        repository.run("restore", "--staged", "--", *staged)
    put_in_place(repository, {path: repository.read("HEAD", path) for path in paths})
    print("The settings and results are the last commit's.")
    if kept:
        print(f"To undo this: make apply NAME={kept}")


if __name__ == "__main__":
    main()
