"""Finding out whether a function's answer hangs on a random number.

An agent that explores with ε = 0.0001 gives its usual answer to thousands of questions in a row. So instead of waiting
for a rare draw, we set up the generators that it uses to give their lowest number next, and then their highest.
The lowest is just above 0, since `random() <= 0` is how people switch exploration off. A generator that is seeded anew
in every call cannot be set up, so we watch for new seeds too.
"""

import gc
import pickle
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

_RIGGED_WORDS = 16  # of a Mersenne Twister. The rest stay random, or a loop that waits for another number never ends
_ALL_ONES = 0x12DD9BB3  # the word of its state that comes out as 0xFFFFFFFF
_SIXTY_FOUR = 0x00000040  # the one that comes out as 64, of which `random()` makes 2⁻⁵³ after a 0
_PCG_MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645


class Generators:
    """The random generators of this process, and which of them a function has drawn from."""

    def __init__(self) -> None:
        self.used: list[Any] = []
        self._unused: list[tuple[Any, Any]] = []  # each with the state that it had
        self._batches = 0
        self._seeds: set[object] = set()
        self.has_new_seeds = False  # whether the last batch seeded a generator as no batch had before

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Around a batch of calls."""
        self._before_a_batch()
        known = len(self._seeds)
        with _noting_seeds(self._seeds):
            yield
        self.has_new_seeds = len(self._seeds) > known
        self.used += [each for each, state in self._unused if each not in self.used and _summary(each) != state]

    def _before_a_batch(self) -> None:
        known = [generator for generator, _ in self._unused]
        if self._batches < 2:  # the first calls may make a generator, or import a library
            numpys = [sys.modules["numpy.random"].BitGenerator] if "numpy.random" in sys.modules else []
            known = [each for each in gc.get_objects() if issubclass(type(each), (random.Random, *numpys))]
            known = [each for each in known if not isinstance(each, random.SystemRandom)]
            known += [sys.modules["torch"].default_generator] if "torch" in sys.modules else []
            known += [_NumbaGenerator("np"), _NumbaGenerator("py")] if "numba" in sys.modules else []
        self._unused = [(each, _summary(each)) for each in known if each not in self.used]
        self._batches += 1

    def look_again(self) -> None:
        """For new generators, after more of the function's code has been loaded."""
        self._batches = 0

    @contextmanager
    def at_their_extreme(self, highest: bool) -> Iterator[None]:
        """Afterwards they go on as if the block had not run."""
        with ExitStack() as undo:
            for generator in self.used:
                if isinstance(generator, random.Random):
                    version, words, spare = state = generator.getstate()
                    undo.callback(generator.setstate, state)
                    generator.setstate((version, (*_rigged(words[:-1], highest), 0), spare))
                elif hasattr(generator, "state"):  # numpy's, or numba's
                    undo.callback(setattr, generator, "state", generator.state)
                    generator.state = _rigged_numpy_state(dict(generator.state), highest)
                else:
                    undo.callback(generator.set_state, generator.get_state())
                    undo.enter_context(_rigged_torch(highest))
            yield


@dataclass
class _NumbaGenerator:
    """Compiled code has its own Mersenne Twisters, for `np.random` and for `random`. This shows one like numpy's."""

    kind: str  # "np" or "py"

    @property
    def state(self) -> dict[str, Any]:
        position, words = sys.modules["numba"]._helperlib.rnd_get_state(self._pointer())
        return {"bit_generator": "MT19937", "state": {"key": words, "pos": position}}

    @state.setter
    def state(self, state: dict[str, Any]) -> None:
        sys.modules["numba"]._helperlib.rnd_set_state(self._pointer(), (state["state"]["pos"], state["state"]["key"]))

    def _pointer(self) -> int:
        return int(getattr(sys.modules["numba"]._helperlib, f"rnd_get_{self.kind}_state_ptr")())


@contextmanager
def _noting_seeds(seeds: set[object]) -> Iterator[None]:
    """Each seed that `random` is given, and a new object whenever it or numpy asks the system for entropy."""

    def note_calls_of(owner: Any, name: str, seed_among: Callable[[tuple[Any, ...]], Any] = lambda _: None) -> None:
        real = getattr(owner, name)

        def noting(*arguments: Any, **keywords: Any) -> Any:
            seed = seed_among(arguments) or tuple(keywords.values())
            seeds.add(repr(seed) if seed and seed != (None,) else object())
            return real(*arguments, **keywords)

        undo.callback(setattr, owner, name, real)
        setattr(owner, name, noting)

    with ExitStack() as undo:
        note_calls_of(random.Random, "seed", lambda arguments: arguments[1:])
        note_calls_of(random, "seed", lambda arguments: arguments)
        note_calls_of(random, "_urandom")  # behind SystemRandom and `secrets`
        if "numpy.random" in sys.modules:
            note_calls_of(sys.modules["numpy.random"].bit_generator, "randbits")
        yield


def _summary(generator: Any) -> Any:
    if isinstance(generator, random.Random):
        return generator.getstate()
    return pickle.dumps(generator.state) if hasattr(generator, "state") else generator.get_state().numpy().tobytes()


def _rigged(words: Any, highest: bool) -> list[int]:
    pair = [_ALL_ONES, _ALL_ONES] if highest else [0, _SIXTY_FOUR]
    return pair * (_RIGGED_WORDS // 2) + list(words[_RIGGED_WORDS:])


def _rigged_numpy_state(state: dict[str, Any], highest: bool) -> dict[str, Any]:
    if state["bit_generator"] == "MT19937":
        return state | {"state": {"key": _rigged(state["state"]["key"], highest), "pos": 0}}
    if state["bit_generator"] == "PCG64":
        # It steps to state × multiplier + increment, and gives the xor of that number's two halves. Undo the step.
        wanted, increment = 2**64 - 1 if highest else 1 << 11, state["state"]["inc"]  # a float has the top 53 bits
        before = (wanted - increment) * pow(_PCG_MULTIPLIER, -1, 2**128) % 2**128
        return state | {"state": {"state": before, "inc": increment}, "has_uint32": 0}
    return state


def _rigged_torch(highest: bool) -> Any:
    import torch

    class Rigged(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
            result = function(*args, **kwargs or {})
            return result.fill_(1 - 1e-7 if highest else 1e-16) if function in (torch.rand, torch.rand_like) else result

    return Rigged()
