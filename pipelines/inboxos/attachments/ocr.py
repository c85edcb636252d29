"""Reads pictures of text with the tesseract program."""

import os
import re
import shutil
import subprocess
import time
from collections import defaultdict
from contextlib import suppress
from io import BytesIO
from typing import TYPE_CHECKING

from inboxos.attachments.layout import Word, visual_line
from inboxos.attachments.model import Ocr
from inboxos.attachments.pictures import on_white
from inboxos.reporting import Finding

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PAGES = 10
MAX_SECONDS = 150  # For all the pages of one file.
MAX_PIXELS = 9_000_000  # A4 at 300 dots an inch.

_DEFAULT_LANGUAGES = ("eng", "deu")
_MIN_CONFIDENCE = 60


class OcrError(Exception):
    """tesseract failed or ran out of time."""


def find_ocr(program: str, languages: str | None) -> Ocr | None:
    """None unless the program runs and has every language asked for."""
    path = shutil.which(program)
    installed = _installed_languages(path) if path else []
    usual = [language for language in _DEFAULT_LANGUAGES if language in installed] or installed[:1]
    wanted = _split(languages) or usual
    return Ocr(path, "+".join(wanted)) if path and wanted and set(wanted) <= set(installed) else None


def check_ocr(program: str, languages: str | None) -> Finding:
    if ocr := find_ocr(program, languages):
        return Finding("OCR", True, f"{ocr.program} reads {ocr.languages}.")
    path = shutil.which(program)
    if not path:
        detail = f"{program} was not found, so scans and photos are not read. Install tesseract, or set TESSERACT_BIN."
    elif installed := _installed_languages(path):
        missing = ", ".join(language for language in _split(languages) if language not in installed)
        detail = f"tesseract has no data for {missing}. Install it, or set OCR_LANGUAGES from: {', '.join(installed)}."
    else:
        detail = f"{path} lists no languages. Install tesseract's language data, or correct TESSERACT_BIN."
    return Finding("OCR", False, detail)


class Recogniser:
    """Reads the pages of one file, which share a time limit."""

    def __init__(self, ocr: Ocr) -> None:
        self._ocr = ocr
        self._deadline = time.monotonic() + MAX_SECONDS

    def read(self, picture: "Image") -> str:
        page = on_white(picture)
        scale = min((MAX_PIXELS / (page.width * page.height)) ** 0.5, 30_000 / max(page.size))
        if scale < 1 or max(page.size) < 1200:  # Letters the size of a screen's are misread.
            scale = min(scale, 2)
            page = page.resize((max(1, int(page.width * scale)), max(1, int(page.height * scale))))
        text, confidence = self._recognise(page)
        if confidence < _MIN_CONFIDENCE and (angle := self._angle(page)):
            text, confidence = self._recognise(page.rotate(-angle, expand=True))
        return text if confidence >= _MIN_CONFIDENCE / 2 else ""

    def _recognise(self, page: "Image") -> tuple[str, float]:
        # Read as one block: finding columns would part a label from its figure.
        table = self._run(page, "-l", self._ocr.languages, "--psm", "6", "-c", "tessedit_create_tsv=1")
        lines: dict[tuple[str, ...], list[list[str]]] = defaultdict(list)
        for row in (line.split("\t") for line in table.split("\n")):
            if len(row) == 12 and row[0] == "5" and row[11].strip():
                lines[tuple(row[1:5])].append(row)
        scores = [float(row[10]) for line in lines.values() for row in line]
        return "\n".join(map(_line, lines.values())), sum(scores) / max(len(scores), 1)

    def _angle(self, page: "Image") -> int:
        with suppress(OcrError):  # It fails on a page with little text, and without the "osd" data.
            if found := re.search(r"Rotate: (\d+)", self._run(page, "--psm", "0", "-c", "min_characters_to_try=20")):
                return int(found[1])
        return 0

    def _run(self, page: "Image", *options: str) -> str:
        # tesseract gets only pixels that we decoded: it takes input that is no picture for a list of paths and URLs.
        pixels = BytesIO()
        page.save(pixels, "PPM")
        command = [self._ocr.program, "stdin", "stdout", *options]
        return _output(command, pixels.getvalue(), max(self._deadline - time.monotonic(), 0.1))


def _line(rows: list[list[str]]) -> str:
    height = 1.3 * max(int(row[9]) for row in rows)  # A word's box is tight, and a font's height is not.
    return visual_line([Word(row[11].strip(), int(row[6]), int(row[6]) + int(row[8]), 0, height) for row in rows])


def _split(languages: str | None) -> list[str]:
    return re.findall(r"[^\s,+]+", languages or "")


def _installed_languages(path: str) -> list[str]:
    try:
        lines = _output([path, "--list-langs"], b"", 20).splitlines()
    except OcrError:
        return []
    return [line for line in lines if re.fullmatch(r"[\w/-]+", line) and line != "osd"]


def _output(command: list[str], data: bytes, seconds: float) -> str:
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=seconds, env=environment, check=True)
    except subprocess.TimeoutExpired as error:
        raise OcrError("tesseract ran out of time") from error
    except (OSError, subprocess.CalledProcessError) as error:
        raise OcrError("tesseract failed") from error
    return done.stdout.decode(errors="replace")
