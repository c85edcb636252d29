"""Bytes to text."""

import codecs

import webencodings

# Labels that mail uses and the web's standard leaves out or refuses, with Python's codec for each.
_MAIL_LABELS = {
    "utf-7": "utf-7",
    "unicode-1-1-utf-7": "utf-7",
    "iso-2022-kr": "iso2022_kr",
    "hz-gb-2312": "hz",
    **{f"{prefix}{page}": f"cp{page}" for prefix in ("cp", "cp-", "ibm") for page in (437, 850, 852)},
    **{f"{prefix}{page}": f"cp{page}" for prefix in ("cp", "windows-") for page in (874, 932, 936, 949, 950)},
}


def decode_text(data: bytes, label: str = "") -> str:
    """A byte order mark outranks the label. What has no label that we know is left to Beautiful Soup to read."""
    codec = _MAIL_LABELS.get(label.lower())
    encoding = webencodings.Encoding(codec, codecs.lookup(codec)) if codec else webencodings.lookup(label)
    if encoding or data.isascii():
        return str(webencodings.decode(data, encoding or webencodings.UTF8)[0])
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""
