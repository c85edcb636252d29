"""Opens S/MIME's signed envelope. The signature is not checked, and nothing here vouches for the sender."""

SIGNED_TYPES = ("application/pkcs7-mime", "application/x-pkcs7-mime")

_PKCS7 = bytes.fromhex("06092a864886f70d0107")
_AUTH_ENVELOPED = bytes.fromhex("060b2a864886f70d0109100117")


def is_signed(data: bytes) -> bool:
    return data[:1] == b"0" and _PKCS7 + b"\x02" in data[:20]


def is_encrypted(data: bytes) -> bool:
    return data[:1] == b"0" and (_PKCS7 + b"\x03" in data[:20] or _AUTH_ENVELOPED in data[:20])


def signed_content(data: bytes) -> bytes:
    """What was signed. Nothing for a detached signature, or an envelope that cannot be read."""
    from asn1crypto.cms import ContentInfo

    try:
        return bytes(ContentInfo.load(data)["content"]["encap_content_info"]["content"].native or b"")
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return b""
