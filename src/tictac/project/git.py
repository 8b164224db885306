"""The project's git repository, and the DVC experiments in it.

An experiment is a commit on top of the one that it started from, under a name in refs/exps. Making one with git's own
commands touches neither the working tree nor the index, and works in a shallow clone.
"""

import io
import os
import subprocess
import tarfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tictac.core.errors import InputError

Changes = Mapping[str, bytes | None]  # the new contents of some files; None deletes one
# For commits that nobody signs, on a machine where git has not been told a name.
NOBODY = {f"GIT_{role}_{key}": "tictac" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}


class Experiment(NamedTuple):
    name: str
    revision: str  # the experiment itself
    commit: str  # that it started from


class Repository:
    """Paths start from `root`, the project's folder, which need not be the top of the repository."""

    def __init__(self, root: Path) -> None:
        self.root = root

    @classmethod
    def around(cls, folder: Path) -> "Repository":
        folders = (folder.resolve(), *folder.resolve().parents)
        root = next((each for each in folders if (each / ".dvc").is_dir() and (each / "dvc.yaml").is_file()), None)
        if not root or not cls(root).resolve("HEAD"):
            raise InputError("this command runs in a git clone of the project, and this folder is in none")
        return cls(root)

    def run(self, *arguments: str | Path, given: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        command = ["git", "--literal-pathspecs", *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.root, input=given, env={**os.environ, **(env or {})}, capture_output=True
        )
        if done.returncode:
            raise InputError(f"git {arguments[0]}: {' '.join(done.stderr.decode(errors='replace').split())}")
        return done.stdout

    def text(self, *arguments: str | Path, given: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        return self.run(*arguments, given=given, env=env).decode().strip()

    def names(self, command: str, *arguments: str) -> list[str]:
        return [os.fsdecode(name) for name in self.run(command, "-z", *arguments).split(b"\0") if name]

    def resolve(self, revision: str) -> str | None:
        try:
            return self.text("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except InputError:
            return None

    def read(self, revision: str, path: str) -> bytes | None:
        try:
            return self.run("cat-file", "blob", f"{revision}:./{path}")
        except InputError:
            return None

    def differing(self, *revisions: str) -> list[str]:
        """The files that differ between two revisions, or between one and the working tree."""
        return self.names("diff", "--name-only", "--no-renames", "--relative", *revisions, "--")

    def untracked(self) -> list[str]:
        """Those that git would add: none that it ignores."""
        return self.names("ls-files", "--others", "--exclude-standard")

    def archive(self, revision: str) -> bytes:
        return self.run("archive", "--format=tar", revision)

    @contextmanager
    def copy_of(self, revision: str) -> Iterator[Path]:
        with TemporaryDirectory() as folder:
            unpack(self.archive(revision), Path(folder))
            yield Path(folder)

    def contents(self, paths: Iterable[str]) -> Changes:
        """As they are in the working tree."""
        return {path: (self.root / path).read_bytes() if (self.root / path).is_file() else None for path in paths}

    def tree_with(self, start: str, changes: Changes) -> str:
        """The tree of a revision with some files changed."""
        prefix, entries = self.text("rev-parse", "--show-prefix"), []
        for path, data in changes.items():
            blob = self.text("hash-object", "-w", "--stdin", f"--path={path}", given=data or b"")
            mode = "0" if data is None else "100755" if _is_executable(self.root / path) else "100644"
            entries.append(os.fsencode(f"{mode} {blob}\t{prefix}{path}\0"))
        with TemporaryDirectory() as folder:
            index = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
            self.run("read-tree", start, env=index)
            self.run("update-index", "-z", "--index-info", given=b"".join(entries), env=index)
            return self.text("write-tree", env=index)

    def experiments(self) -> list[Experiment]:
        """Oldest first."""
        fields = "--format=%(refname) %(objectname)"
        listed = self.text("for-each-ref", "--sort=refname", "--sort=committerdate", fields, "refs/exps/??/*/*")
        refs = [(line.split()[0].split("/"), line.split()[1]) for line in listed.splitlines()]
        return [Experiment(parts[4], revision, parts[2] + parts[3]) for parts, revision in refs]

    def experiments_by_subject(self) -> dict[str, Experiment]:
        """By the first line of each one's message."""
        listed = self.text("for-each-ref", "--format=%(objectname) %(subject)", "refs/exps/??/*/*")
        subjects = dict(line.partition(" ")[::2] for line in listed.splitlines())
        return {subjects[experiment.revision]: experiment for experiment in self.experiments()}

    def free_name(self, name: str) -> str:
        """An earlier experiment of that name is not to be lost."""
        taken = {experiment.name for experiment in self.experiments()}
        candidates = chain([name], (f"{name}-{number}" for number in count(2)))
        return next(candidate for candidate in candidates if candidate not in taken)

    def save_experiment(self, name: str, commit: str, tree: str, message: str) -> Experiment:
        try:
            self.run("var", "GIT_COMMITTER_IDENT")
            author = {}
        except InputError:
            author = NOBODY
        revision = self.text("commit-tree", "--no-gpg-sign", "-p", commit, tree, given=message.encode(), env=author)
        self.run("update-ref", f"refs/exps/{commit[:2]}/{commit[2:]}/{name}", revision)
        return Experiment(name, revision, commit)


def unpack(archive: bytes, folder: Path) -> None:
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="tar")  # which keeps every file inside the folder


def _is_executable(path: Path) -> bool:
    return os.name == "posix" and path.is_file() and bool(path.stat().st_mode & 0o100)
