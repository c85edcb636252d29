"""Makers of containers and pictures."""

import struct
import tarfile
import zipfile
from io import BytesIO

from PIL import Image

from inboxos.attachments.text import read_text
from inboxos.attachments.unpack import unpack
from inboxos.mail.parse import parse_mail
from tests.support.mails import make_mail


def files_in(attachments):
    """The files of a mail with these attachments, each sent as application/octet-stream."""
    marked = make_mail(files={f"{name}.UNTYPED": data for name, data in attachments.items()})
    return unpack(parse_mail(marked.replace(b".UNTYPED", b"")))


def content_of(name, data, ocr=None):
    return read_text(files_in({name: data})[0], ocr)


def make_zip(members, method=zipfile.ZIP_DEFLATED):
    output = BytesIO()
    with zipfile.ZipFile(output, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return output.getvalue()


def make_tar(members, compression=""):
    output = BytesIO()
    with tarfile.open(fileobj=output, mode=f"w:{compression}") as archive:
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, "elsewhere"
        archive.addfile(link)
        for name, data in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, BytesIO(data))
    return output.getvalue()


def make_winmail(*attributes):
    packed = (struct.pack("<BH2xI", 1, name, len(value)) + value + b"\0\0" for name, value in attributes)
    return bytes.fromhex("789f3e220000") + b"".join(packed)


def saved(picture, file_format="PNG", **options):
    output = BytesIO()
    picture.save(output, file_format, **options)
    return output.getvalue()


def make_photo(width=1200, height=900):
    """Smooth shades with some sharp, irregular detail."""
    detail = Image.effect_mandelbrot((width // 2, height // 2), (-2, -1, 1, 1), 30).resize((width, height))
    sky = Image.linear_gradient("L").resize((width, height))
    return saved(Image.merge("RGB", (detail, sky, sky)), "JPEG")
