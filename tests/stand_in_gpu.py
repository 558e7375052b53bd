"""A stand-in for a GPU. It computes on the CPU, and refuses what CUDA refuses.

A tensor is "on the card" if its storage is listed here. One of torch's modes sees the calls that
Python makes, and turns "cuda" into that listing. The other sees each operation that they lead to,
gradients included, and checks and counts it.
"""

from collections import Counter
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import torch
from torch import Tensor
from torch._C._functorch import get_unwrapped, is_batchedtensor
from torch.multiprocessing.reductions import StorageWeakRef
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

aten = torch.ops.aten
MEMORY = 8 * 1024**3
_WITHOUT_A_KERNEL = (aten._unsafe_view, aten.empty, aten.empty_like, aten.new_empty_strided)
# What these give, or its shape, depends on values that must first be fetched from the card.
_WAITING = (aten._local_scalar_dense, aten.nonzero, aten.masked_select, aten.equal)


class Card:
    """What is on the card, the `launches` of each operation, and how often the CPU `waits`."""

    def __init__(self):
        self.launches = Counter()
        self.waits = 0
        self.share_allowed = 1.0
        self.is_addressed = False  # Whether the call in progress makes its new tensors here.
        self._sizes = {}

    def holds(self, tensor):
        while is_batchedtensor(tensor):
            tensor = get_unwrapped(tensor)
        return StorageWeakRef(tensor.untyped_storage()) in self._sizes

    def take(self, tensor):
        storage = tensor.untyped_storage()
        if (
            self.share_allowed < 1
            and self.in_use() + storage.nbytes() > self.share_allowed * MEMORY
        ):
            raise torch.OutOfMemoryError("CUDA out of memory")
        self._sizes[StorageWeakRef(storage)] = storage.nbytes()
        return tensor

    def in_use(self):
        self._sizes = {ref: size for ref, size in self._sizes.items() if not ref.expired()}
        return sum(self._sizes.values())


def _tensors(*nested):
    return [leaf for leaf in tree_leaves(nested) if isinstance(leaf, Tensor)]


def _is_cuda(device):
    return isinstance(device, str | torch.device) and str(device).startswith("cuda")


class _Calls(TorchFunctionMode):
    def __init__(self, card):
        super().__init__()
        self.card = card

    def __torch_function__(self, function, types, args=(), kwargs=None):
        card = self.card
        kwargs = dict(kwargs or {})
        if function == Tensor.device.__get__ and card.holds(args[0]):
            return torch.device("cuda", 0)
        if function in (Tensor.numpy, Tensor.__array__) and card.holds(args[0]):
            raise TypeError("can't convert cuda:0 device type tensor to numpy")
        if function in (Tensor.cuda, Tensor.cpu):
            return self._moved(args[0], function is Tensor.cuda)
        if function is Tensor.to:
            device, dtype, *_ = torch._C._nn._parse_to(*args[1:], **kwargs)
            if device is not None:
                return self._moved(args[0].to(dtype or args[0].dtype), _is_cuda(device))
        if function is Tensor.tolist:
            card.waits += card.holds(args[0])

        if "device" in kwargs and _is_cuda(kwargs["device"]):
            kwargs["device"] = "cpu"
            if function in (torch.tensor, torch.as_tensor):
                return self._moved(function(*args, **kwargs), True)
            card.is_addressed = True
        else:
            card.is_addressed = any(map(card.holds, _tensors(args, kwargs)))
        try:
            return function(*args, **kwargs)
        finally:
            card.is_addressed = False

    def _moved(self, tensor, to_card):
        if self.card.holds(tensor) == to_card:
            return tensor
        self.card.waits += 1
        copy = torch.empty(tensor.shape, dtype=tensor.dtype)
        return (self.card.take(copy) if to_card else copy).copy_(tensor)


class _Operations(TorchDispatchMode):
    def __init__(self, card):
        super().__init__()
        self.card = card

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        card = self.card
        kwargs = kwargs or {}
        name = operation.overloadpacket
        tensors = _tensors(args, kwargs)
        left_behind = [tensor for tensor in tensors if not card.holds(tensor)]
        is_on_card = len(left_behind) < len(tensors) if tensors else card.is_addressed
        if not is_on_card or operation.namespace != "aten" or (name is aten.copy_ and left_behind):
            return operation(*args, **kwargs)

        if any(tensor.dim() for tensor in left_behind):  # CUDA takes a lone number from the CPU.
            raise RuntimeError(f"{operation}: expected all tensors to be on the same device")
        if kwargs.get("generator") is not None:
            raise RuntimeError(f"{operation}: expected a 'cuda' device type for generator")
        is_masking = name is aten.index and any(one.dtype == torch.bool for one in tensors[1:])
        card.waits += name in _WAITING or is_masking
        if not (operation.is_view or name in _WITHOUT_A_KERNEL):
            card.launches[operation] += 1
        result = operation(*args, **kwargs)
        for tensor in _tensors(result):
            card.take(tensor)
        return result


@contextmanager
def stand_in_gpu():
    """Give a `Card` that "cuda" stands for in a block, in this thread."""
    card = Card()
    properties = SimpleNamespace(name="A stand-in", total_memory=MEMORY, major=0, minor=0)

    def allow(share):
        card.share_allowed = share

    with pytest.MonkeyPatch.context() as patch, _Calls(card), _Operations(card):
        patch.setattr(torch.cuda, "current_device", lambda: 0)
        patch.setattr(torch.cuda, "get_device_properties", lambda device: properties)
        patch.setattr(torch.cuda, "memory_allocated", card.in_use)
        patch.setattr(torch.cuda, "get_per_process_memory_fraction", lambda: card.share_allowed)
        patch.setattr(torch.cuda, "set_per_process_memory_fraction", allow)
        yield card
