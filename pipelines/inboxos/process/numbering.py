"""Which row each item is. An item keeps its number across replays, so that edits and deletions stay with it."""

from collections.abc import Callable, Collection, Sequence

from inboxos.rows import Item

Origin = list[str | None]  # An item's part and reference.

_MATCHES: tuple[Callable[[Item, Origin], bool], ...] = (
    lambda item, origin: [item.part, item.reference] == origin,
    lambda item, origin: item.reference is not None and item.reference == origin[1],
    lambda item, origin: item.part == origin[0],
)


def number_items(
    items: Sequence[Item], origins: Sequence[Origin], in_use: Collection[int]
) -> tuple[dict[int, Item], list[Origin]]:
    """The items by number, from 1, and the origin of every number given so far. `in_use` are the last reading's."""
    free = dict(enumerate(origins, 1))
    left = dict(enumerate(items))
    numbered: dict[int, Item] = {}
    for matches in _MATCHES:
        for index, item in list(left.items()):
            number = next((number for number, origin in free.items() if matches(item, origin)), None)
            if number:
                numbered[number] = left.pop(index)
                del free[number]
    vacated = [number for number in free if number in in_use]
    if len(left) == len(vacated) == 1:  # The same row, read from another part.
        numbered[vacated[0]] = left.popitem()[1]
    numbered.update(enumerate(left.values(), len(origins) + 1))
    now = dict(enumerate(origins, 1)) | {number: [item.part, item.reference] for number, item in numbered.items()}
    return dict(sorted(numbered.items())), [now[number] for number in sorted(now)]
