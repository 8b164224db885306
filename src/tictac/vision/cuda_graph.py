"""A training step that a GPU replays as one CUDA graph.

Our networks are so small that a GPU finishes each operation before Python has launched the next. A graph is a
recording of all the operations of a step, with the addresses that they read and write, and it is launched at once.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor

_WARM_UP_STEPS = 3  # libraries and the optimiser set themselves up in their first calls, which must not be recorded

BatchType = TypeVar("BatchType")


class GraphedStep(Generic[BatchType]):
    """Stands in for `step`, which must do the same operations on every batch, and never wait for their results.

    A batch is a tensor or a named tuple of tensors. The loss that comes back is overwritten by the next step.
    """

    def __init__(self, step: Callable[[BatchType], Tensor]) -> None:
        self._step, self._steps_taken = step, 0
        self._graph, self._stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()

    def __call__(self, batch: BatchType) -> Tensor:
        self._steps_taken += 1
        if self._steps_taken <= _WARM_UP_STEPS:
            return self._on_the_recording_stream(batch)
        if self._steps_taken == _WARM_UP_STEPS + 1:
            # The graph reads these addresses, so every batch is copied here. A batch itself may be a view of others.
            self._batch = _copy_of(batch)
            with torch.cuda.graph(self._graph, stream=self._stream):  # this records, and computes nothing
                self._loss = self._step(self._batch)
        for recorded, new in zip(_tensors(self._batch), _tensors(batch), strict=True):
            recorded.copy_(new)
        self._graph.replay()
        return self._loss

    def _on_the_recording_stream(self, batch: BatchType) -> Tensor:
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            loss = self._step(batch)
        torch.cuda.current_stream().wait_stream(self._stream)
        return loss


def make_recordable(optimiser: torch.optim.Optimizer, device: torch.device) -> None:
    """A learning rate that is a number would be recorded once and for all. A tensor is read anew in each replay."""
    for group in optimiser.param_groups:
        group.update(lr=torch.tensor(float(group["lr"]), device=device), capturable=True)


def set_learning_rate(optimiser: torch.optim.Optimizer, rate: float) -> None:
    for group in optimiser.param_groups:
        if isinstance(group["lr"], Tensor):
            group["lr"].fill_(rate)
        else:
            group["lr"] = rate


def _tensors(batch: Any) -> tuple[Tensor, ...]:
    return (batch,) if isinstance(batch, Tensor) else batch


def _copy_of(batch: Any) -> Any:
    return batch.clone() if isinstance(batch, Tensor) else type(batch)(*(tensor.clone() for tensor in batch))
