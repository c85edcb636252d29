"""The one form in which mail is indexed and queries are matched.

SQLite's own tokenizers keep Greek accents and take a Chinese sentence for one word. So all that is not ASCII is
settled here, in the workers, and SQLite is left with its quickest tokenizer. A change here needs a new index.VERSION.
"""

import re
import unicodedata
from functools import lru_cache

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_TOKEN = re.compile(r"[0-9a-z\x80-\U0010ffff]+")
# With Hebrew and Arabic vowel points and variation selectors. The marks of Indic scripts are letters, and stay.
_ACCENTS = re.compile(r"[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670\u1dc0-\u1dff\ufe00-\ufe0f]")
# Thai, Lao, Burmese, Korean, Khmer, Japanese and Chinese. Each character is a token, so a word is found as a phrase.
_UNSPACED = re.compile(
    r"[\u0e00-\u0eff\u1000-\u11ff\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uac00-\ud7ff\U00020000-\U0003ffff]"
)
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"})


def fold(text: str) -> str:
    """Without accents and ligatures. ASCII stays as it is; the rest is in lower case."""
    return text if text.isascii() else _NOT_ASCII.sub(_fold_run, text)


def tokens(text: str) -> list[str]:
    """The text's words, as the index has them."""
    return _TOKEN.findall(fold(text).lower())


def _fold_run(run: re.Match[str]) -> str:
    return "".join(map(_fold_character, unicodedata.normalize("NFC", run[0])))


@lru_cache(maxsize=1 << 14)
def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf":  # Soft hyphens and joiners stand inside words.
        return ""
    if category[0] not in "LM" and category not in ("Nd", "Nl"):
        return " "
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", character).casefold()).translate(_STROKED)
    if not _UNSPACED.match(plain):
        return plain
    # Half-width kana write their voicing mark as a character of its own, so it is a token for all kana.
    return f" {plain} ".replace("\u3099", " \u3099").replace("\u309a", " \u309a")
