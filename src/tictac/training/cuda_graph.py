"""Recording a training step as a CUDA graph, and replaying it.

On pictures this small, Python takes far longer to launch an operation than a GPU takes to run it. A graph launches all
the operations of a step at once, on the same memory each time.
"""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor


@cache
def _recording_stream() -> torch.cuda.Stream:
    """CUDA cannot record the default stream. One other serves every graph, since cuBLAS keeps memory for each."""
    return torch.cuda.Stream()


class CudaGraph:
    """Stands in for `function`, whose Python runs only in the first two calls.

    So it must launch the same operations whatever its inputs hold, on inputs of the same shapes, and never wait for
    the GPU. torch's random numbers are still fresh in each call. The result is overwritten by the next call.
    """

    def __init__(self, function: Callable[..., Tensor]) -> None:
        self._function, self._graph, self._is_warm = function, torch.cuda.CUDAGraph(), False
        self._inputs: list[Tensor] = []

    def __call__(self, *inputs: Tensor) -> Tensor:
        if not self._is_warm:
            return self._warm_up(*inputs)
        if not self._inputs:
            self._inputs = [torch.empty_like(each) for each in inputs]
            with torch.cuda.graph(self._graph, stream=_recording_stream()):  # this records, and computes nothing
                self._result = self._function(*self._inputs)
        for recorded, given in zip(self._inputs, inputs, strict=True):
            recorded.copy_(given)
        self._graph.replay()
        return self._result

    def _warm_up(self, *inputs: Tensor) -> Tensor:
        """An ordinary call, in which the libraries do their setting up, which cannot be recorded."""
        torch.cuda.synchronize()
        with torch.cuda.stream(_recording_stream()):
            result = self._function(*inputs)
        torch.cuda.synchronize()
        self._is_warm = True
        return result
