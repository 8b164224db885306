"""Finding out whether a function's answer hangs on a random number.

An agent that explores with ε = 0.0001 gives its usual answer to thousands of questions in a row. So instead of waiting
for a rare draw, we set up the generators that it uses to give their lowest number next, and then their highest.
"""

import gc
import pickle
import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_RIGGED_WORDS = 16  # of a Mersenne Twister. The rest stay random, or a loop that waits for another number never ends
_ALL_ONES = 0x12DD9BB3  # the word of its state that comes out as 0xFFFFFFFF
_PCG_MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645


class Generators:
    """The random generators of this process, and which of them a function has drawn from."""

    def __init__(self) -> None:
        self.used: list[Any] = []
        self._unused: list[tuple[Any, Any]] = []  # each with the state that it had
        self._batches = 0

    def before_a_batch(self) -> None:
        known = [generator for generator, _ in self._unused]
        if self._batches < 2:  # the first calls may make a generator, or import a library
            numpys = [sys.modules["numpy.random"].BitGenerator] if "numpy.random" in sys.modules else []
            known = [each for each in gc.get_objects() if issubclass(type(each), (random.Random, *numpys))]
            known = [each for each in known if not isinstance(each, random.SystemRandom)]
            known += [sys.modules["torch"].default_generator] if "torch" in sys.modules else []
        self._unused = [(each, _summary(each)) for each in known if each not in self.used]
        self._batches += 1

    def look_again(self) -> None:
        """For new generators, after more of the function's code has been loaded."""
        self._batches = 0

    def after_a_batch(self) -> None:
        self.used += [each for each, state in self._unused if each not in self.used and _summary(each) != state]

    @contextmanager
    def at_their_extreme(self, highest: bool) -> Iterator[None]:
        """Afterwards they go on as if the block had not run."""
        with ExitStack() as undo:
            for generator in self.used:
                if isinstance(generator, random.Random):
                    version, words, spare = state = generator.getstate()
                    undo.callback(generator.setstate, state)
                    generator.setstate((version, (*_rigged(words[:-1], highest), 0), spare))
                elif hasattr(generator, "state"):
                    undo.callback(setattr, generator, "state", generator.state)
                    generator.state = _rigged_numpy_state(dict(generator.state), highest)
                else:
                    undo.callback(generator.set_state, generator.get_state())
                    undo.enter_context(_rigged_torch(highest))
            yield


def _summary(generator: Any) -> Any:
    if isinstance(generator, random.Random):
        return generator.getstate()
    return pickle.dumps(generator.state) if hasattr(generator, "state") else generator.get_state().numpy().tobytes()


def _rigged(words: Any, highest: bool) -> list[int]:
    return [_ALL_ONES * highest] * _RIGGED_WORDS + list(words[_RIGGED_WORDS:])


def _rigged_numpy_state(state: dict[str, Any], highest: bool) -> dict[str, Any]:
    if state["bit_generator"] == "MT19937":
        return state | {"state": {"key": _rigged(state["state"]["key"], highest), "pos": 0}}
    if state["bit_generator"] == "PCG64":
        # It steps to state × multiplier + increment, and gives the xor of that number's two halves. Undo the step.
        wanted, increment = (2**64 - 1) * highest, state["state"]["inc"]
        before = (wanted - increment) * pow(_PCG_MULTIPLIER, -1, 2**128) % 2**128
        return state | {"state": {"state": before, "inc": increment}, "has_uint32": 0}
    return state


def _rigged_torch(highest: bool) -> Any:
    import torch

    class Rigged(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
            result = function(*args, **kwargs or {})
            return result.fill_(highest * (1 - 1e-7)) if function in (torch.rand, torch.rand_like) else result

    return Rigged()
