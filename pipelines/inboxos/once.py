"""A property that is worked out once, whichever threads ask for it."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")


class once(Generic[T]):
    """`functools.cached_property` has one lock for all objects in Python 3.11, and none from 3.12 on."""

    def __init__(self, make: Callable[[Any], T]) -> None:
        self._make, self._name = make, make.__name__
        self.__doc__ = make.__doc__

    def __get__(self, instance: object, _: type | None = None) -> T:
        if instance is None:
            return cast(T, self)
        values = vars(instance)
        with values.setdefault(f"{self._name} lock", threading.Lock()):
            if self._name not in values:
                values[self._name] = self._make(instance)
            return cast(T, values[self._name])
