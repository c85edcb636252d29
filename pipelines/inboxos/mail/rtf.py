"""Rich text, in which Outlook keeps many bodies."""

import re

MAX_COMPRESSED = 2 * 1024 * 1024  # Unpacking is pure Python, at about a second for this much.


def decompress_rtf(data: bytes) -> bytes:
    """The RTF in a MAPI property. Nothing if it is damaged or too large."""
    from compressed_rtf import decompress

    try:
        return bytes(decompress(data)) if len(data) <= MAX_COMPRESSED else b""
    except Exception:  # The library raises nothing more particular.
        return b""


def rtf_text(data: bytes) -> str:
    """Raises ValueError if the RTF is damaged."""
    from striprtf.striprtf import rtf_to_text

    try:
        source = data.rstrip(b"\0").decode("latin-1")
        text: str = rtf_to_text(source, errors="replace")
    except (LookupError, TypeError, OverflowError) as error:
        raise ValueError("damaged RTF") from error
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # RTF writes emoji as two halves.
    return re.sub(r"(?m)\|$", "", text).replace("|", "\t").replace("\0", "").strip()  # striprtf ends a cell with a bar.
