"""Files that are one mail each: .eml, Maildir, Apple's .emlx, Outlook's .msg, and loose documents."""

from datetime import datetime

from inboxos.attachments import kinds
from inboxos.sources import files
from inboxos.sources.apple import read_emlx
from inboxos.sources.base import PassedOver, RawMail
from inboxos.sources.envelope import LARGEST_DOCUMENT, document_type, envelope
from inboxos.sources.files import Stream
from inboxos.sources.layout import Location
from inboxos.sources.sniffing import Kind, lead_of

UNSUPPORTED = "it is not mail, a mail export, or a document of a kind that is read"


def is_named_as_mail(location: Location) -> bool:
    return location.path.lower().endswith(".eml") or location.in_maildir


def item_of(kind: Kind, stream: Stream, location: Location) -> RawMail | PassedOver:
    if kind is Kind.EMPTY:
        stream.check()
        return PassedOver(location.place, "it is empty")
    if kind is Kind.OTHER and not _is_odd_mail(stream.head, location):
        return _document(stream, location)
    data = stream.whole(files.LARGEST_MAIL)
    if data is None:
        return files.too_large(location.place) if kind is not Kind.OLE else PassedOver(location.place, UNSUPPORTED)
    if kind is Kind.OLE:
        return _outlook(data, location)
    data = data[lead_of(data) :]
    if kind is Kind.EMLX:
        emlx = read_emlx(data)
        return _mail(emlx.mail, location, set_aside=emlx.set_aside, received=emlx.received)
    return _mail(data.partition(b"\n")[2] if kind is Kind.MBOX else data, location)


def _is_odd_mail(head: bytes, location: Location) -> bool:
    """A mail with a broken header is still mail, if it is text and is filed as mail."""
    is_text = b"\0" not in head and b":" in head
    return is_named_as_mail(location) and is_text and not head[lead_of(head) :].startswith((b"<", b"%PDF"))


def _mail(data: bytes, location: Location, *, set_aside: bool = False, received: datetime | None = None) -> RawMail:
    labels, flagged = location.mail_labels()
    return RawMail(data=data, place=location.place, labels=labels, set_aside=set_aside or flagged, received=received)


def _outlook(data: bytes, location: Location) -> RawMail | PassedOver:
    from inboxos.attachments.outlook import msg_to_eml

    if kinds.media_type_of(location.name, data) != kinds.MSG:
        return _wrapped(data, location)
    try:
        return _mail(msg_to_eml(data), location)
    except ValueError:
        return PassedOver(location.place, "this Outlook message is damaged; save it again from Outlook", failed=True)


def _document(stream: Stream, location: Location) -> RawMail | PassedOver:
    if stream.head.startswith(b"From ") and b"\r" in stream.head and b"\n" not in stream.head:
        return PassedOver(location.place, "its lines end as on a classic Mac; convert it with mac2unix")
    if location.in_takeout:
        return PassedOver(location.place, "only mail is read from a Takeout")
    # The start of a zip does not say which kind of Office file it is.
    if not stream.head.startswith(b"PK") and not document_type(location.name, stream.head):
        stream.check()
        return PassedOver(location.place, UNSUPPORTED)
    data = stream.whole(LARGEST_DOCUMENT)
    if data is None:
        return PassedOver(location.place, f"the document is larger than the limit of {LARGEST_DOCUMENT >> 20} MiB")
    return _wrapped(data, location)


def _wrapped(data: bytes, location: Location) -> RawMail | PassedOver:
    media_type = document_type(location.name, data)
    if not media_type:
        return PassedOver(location.place, UNSUPPORTED)
    return _mail(envelope(location.name, media_type, data, files.printable(location.package)), location)
