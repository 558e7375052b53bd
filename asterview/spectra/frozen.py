"""Arrays and mappings that cannot change, for the fields of immutable values."""

from typing import Any, NoReturn, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Key = TypeVar("Key")
Value = TypeVar("Value")


class FrozenDict(dict[Key, Value]):
    """A dictionary that cannot be changed. Unlike `MappingProxyType`, it can be pickled."""

    __slots__ = ()

    def _refuse(self, *arguments: Any, **named: Any) -> NoReturn:
        raise TypeError("this mapping cannot be changed: `dict(mapping)` gives a copy that can")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


def frozen_array(values: ArrayLike, dtype: DTypeLike) -> NDArray[Any]:
    """Return the values as a read-only array, and leave the caller's own as it is.

    An array that nothing can write to is shared. Any other is copied.
    """
    if type(values) is np.ndarray and values.dtype == dtype and _is_frozen(values):
        return values
    if hasattr(values, "unit") or hasattr(values, "filled"):
        raise TypeError("a unit or a mask would be lost here: `asterview.from_arrays` keeps them")
    copy = np.array(values, dtype=dtype)
    copy.setflags(write=False)
    return copy


def _is_frozen(array: NDArray[Any]) -> bool:
    """Tell whether neither the array nor what it is a view of can be written to."""
    owner: object = array
    while isinstance(owner, np.ndarray):
        if owner.flags.writeable:
            return False
        owner = owner.base
    return owner is None or isinstance(owner, bytes)
