"""How far a folder has been read: its cursor, as a value."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from inboxos.sources.base import Cursor

Span = tuple[int, int]  # The first and last UID, both included.


@dataclass(frozen=True)
class View:
    """A folder as the server told of it. `top` is the highest UID that it has given out."""

    wire_name: bytes
    uidvalidity: int
    top: int
    count: int
    top_can_fall: bool = False  # The server told only of its last mail, which may be deleted.


@dataclass(frozen=True)
class Position:
    """Every UID in `read` was yielded, does not exist, or is in `unfetched` with its number of tries.

    Reading goes from the newest mail down and can stop anywhere, so there are several spans until it has caught up.
    """

    uidvalidity: int
    read: tuple[Span, ...] = ()
    unfetched: Mapping[int, int] = field(default_factory=dict)

    @classmethod
    def of(cls, cursor: Cursor | None, view: View) -> "Position":
        if not cursor or cursor.get("uidvalidity") != view.uidvalidity:
            return cls(view.uidvalidity)
        # A server that was restored from a backup gives out UIDs again under its old UIDVALIDITY.
        if cursor["read"] and cursor["read"][-1][1] > view.top and not view.top_can_fall:
            return cls(view.uidvalidity)
        unfetched = {int(uid): tries for uid, tries in cursor["unfetched"].items()}
        return cls(view.uidvalidity, tuple((first, last) for first, last in cursor["read"]), unfetched)

    def cursor(self) -> Cursor:
        return {
            "uidvalidity": self.uidvalidity,
            "read": [list(span) for span in self.read],
            "unfetched": {str(uid): tries for uid, tries in self.unfetched.items()},
        }

    def gaps(self, top: int) -> list[Span]:
        """What is unread up to this UID, newest first."""
        firsts = [1, *(last + 1 for _, last in self.read)]
        lasts = [*(min(first - 1, top) for first, _ in self.read), top]
        return [(first, last) for first, last in zip(firsts, lasts, strict=True) if first <= last][::-1]

    def after(self, spans: Iterable[Span], failed: Iterable[int] = ()) -> "Position":
        """The position once these spans have been read, but for the failed UIDs in them."""
        spans = list(spans)
        unfetched = {uid: n for uid, n in self.unfetched.items() if not any(a <= uid <= b for a, b in spans)}
        unfetched |= {uid: self.unfetched.get(uid, 0) + 1 for uid in failed}
        return replace(self, read=merged([*self.read, *spans]), unfetched=unfetched)


def merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    joined: list[Span] = []
    for first, last in sorted(spans):
        if joined and first <= joined[-1][1] + 1:
            joined[-1] = (joined[-1][0], max(last, joined[-1][1]))
        else:
            joined.append((first, last))
    return tuple(joined)
