"""A device that is not there: its tensors say that they are on `meta`, but compute on data in the CPU's memory.

It finds what a GPU would refuse: an operation that mixes devices, and float64, which Apple's has not got. It says
nothing about speed, or about a GPU's own kernels.
"""

from contextlib import ExitStack, contextmanager
from unittest import mock

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map

from tictac.training.device import Hardware

DEVICE, CPU = torch.device("meta"), torch.device("cpu")
aten = torch.ops.aten
# A GPU takes tensors of the CPU in these: as the source of a copy, or as indices.
MAY_MIX = {aten.copy_, aten.index, aten.index_put_, aten.index_put, aten._index_put_impl_}


class OnDevice(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    @staticmethod
    def __new__(cls, inner):
        layout = {"strides": inner.stride(), "storage_offset": inner.storage_offset()}
        tensor = torch.Tensor._make_wrapper_subclass(cls, inner.shape, dtype=inner.dtype, device=DEVICE, **layout)
        tensor.inner = inner
        return tensor

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        raise AssertionError(f"{func} ran after the device was taken away")

    def tolist(self):
        return self.cpu().tolist()

    # With these two, `Module.to` exchanges a parameter's data for ours.
    def __tensor_flatten__(self):
        return ["inner"], None

    @staticmethod
    def __tensor_unflatten__(tensors, *_):
        return OnDevice(tensors["inner"])


class Computing(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.faults = set()

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        tensors = [each for each in tree_leaves((args, kwargs)) if isinstance(each, torch.Tensor)]
        ours = [each for each in tensors if isinstance(each, OnDevice)]
        stays = kwargs["device"] == DEVICE if kwargs.get("device") else bool(ours)
        if not ours and not stays:
            return func(*args, **kwargs)
        is_mixed = any(not isinstance(each, OnDevice) and each.ndim for each in tensors)  # a single number may be
        is_allowed = func.overloadpacket is aten.copy_ or (func.overloadpacket in MAY_MIX and args[0].is_meta)
        if ours and is_mixed and not is_allowed:
            self.faults.add(f"{func} mixes devices")

        def on_the_cpu(value):
            if isinstance(value, torch.device):
                return CPU
            return value.inner if isinstance(value, OnDevice) else value

        def on_the_device(value):
            if not isinstance(value, torch.Tensor):
                return value
            if value.dtype == torch.float64:
                self.faults.add(f"{func} gives float64")
            return OnDevice(value)

        result = func(*tree_map(on_the_cpu, args), **tree_map(on_the_cpu, kwargs))
        if not stays:
            return result
        result = tree_map(on_the_device, result)
        if func._schema.is_mutable and func._schema.returns and func._schema.returns[0].alias_info:
            return kwargs.get("out", args[0])
        return result


class Creating(TorchFunctionMode):
    """These two fill a new tensor out of the sight of `Computing`."""

    def __torch_function__(self, func, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if func in (torch.tensor, torch.as_tensor) and kwargs.get("device") == DEVICE:
            return func(*args, **kwargs | {"device": None}).to(DEVICE)
        return func(*args, **kwargs)


@contextmanager
def pretended_device():
    """Gives the set of faults seen so far."""
    with ExitStack() as stack:
        # torch has neither of these for `meta`.
        stack.enter_context(mock.patch.object(Hardware, "autocast", lambda _: torch.autocast("cpu", enabled=False)))
        stack.enter_context(mock.patch("torch.optim.adam._device_dtype_check_for_fused"))
        stack.enter_context(Creating())
        yield stack.enter_context(Computing()).faults
