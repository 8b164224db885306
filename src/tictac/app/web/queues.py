"""Work that waits its turn, up to a limit."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

Answer = TypeVar("Answer")


class BusyError(Exception):
    """Trying again later will do."""


class WorkQueue:
    """Each kind of work has threads of its own, so that a slow kind holds up no other. For use in the event loop."""

    def __init__(self, jobs: str, threads: int, limit: int) -> None:
        self._jobs, self._limit, self._held, self._threads = jobs, limit, 0, ThreadPoolExecutor(threads)

    def __len__(self) -> int:
        """The jobs that run or wait."""
        return self._held

    @contextmanager
    def place(self) -> Iterator[None]:
        if self._held >= self._limit:
            raise BusyError(f"The server is busy with {self._limit} {self._jobs}, which is its limit.")
        self._held += 1
        try:
            yield
        finally:
            self._held -= 1

    async def run_in_place(self, job: Callable[[], Answer]) -> Answer:
        return await asyncio.wrap_future(self._threads.submit(job))

    async def run(self, job: Callable[[], Answer]) -> Answer:
        with self.place():
            return await self.run_in_place(job)
