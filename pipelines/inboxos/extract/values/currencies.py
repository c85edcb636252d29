"""Currency signs, and which currency a sign stands for in a passage."""

import re
from functools import lru_cache

from inboxos.extract.values.candidate import Passage
from inboxos.extract.values.regions import countries_of, is_sellers_country

# Codes that are also words or names (ALL, TOP, CUP, PEN, MAD) are left out: they would make amounts of plain numbers.
_CODES = """
    AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNY COP CZK DEM DKK EGP EUR GBP HKD HRK HUF IDR ILS INR ISK JOD JPY KES KRW
    KWD LKR MXN MYR NGN NOK NZD OMR PHP PKR PLN QAR RON RSD RUB SAR SEK SGD THB TND TRY TWD UAH USD VND XAF XOF ZAR
"""
_SIGNS = {
    "EUR": "€,Euro,Euros,euro,euros,EURO,EUROS,Eur,eur",
    "GBP": "£,pounds sterling,Pounds Sterling",
    "USD": "US$,US $,U$S,$US,$ US,U.S.$,usd,US Dollar,US dollars,US Dollars,U.S. dollars,U.S. Dollars",
    "CAD": "CA$,C$,C $,CDN$,CAD$,$CA,$ CA,Canadian dollars,Canadian Dollars",
    "AUD": "A$,AU$,AU $,AUD$,Australian dollars,Australian Dollars",
    "NZD": "NZ$,NZ $",
    "SGD": "S$,SG$",
    "HKD": "HK$",
    "TWD": "NT$",
    "MXN": "MX$,Mex$",
    "BRL": "R$",
    "CHF": "SFr.,Fr.,Schweizer Franken,francs suisses,Swiss francs",
    "SEK": "svenska kronor,Swedish kronor",
    "NOK": "norske kroner,Norwegian kroner",
    "DKK": "danske kroner,Danish kroner",
    "INR": "₹",
    "JPY": "円",
    "CNY": "元,RMB,CN¥",
    "KRW": "₩,원",
    "PLN": "zł,zl",
    "CZK": "Kč",
    "HUF": "Ft",
    "RON": "lei",
    "TRY": "₺",
    "RUB": "₽,руб.",
    "UAH": "₴",
    "ILS": "₪",
    "THB": "฿",
    "VND": "₫",
    "PHP": "₱",
    "NGN": "₦",
}
_CODE_OF = {sign: code for code, signs in _SIGNS.items() for sign in signs.split(",")}
_CODE_OF |= {code: code for code in _CODES.split()}
_DOLLARS = {"US": "USD", "CA": "CAD", "AU": "AUD", "NZ": "NZD", "SG": "SGD", "HK": "HKD"}
_PESOS = {"MX": "MXN", "AR": "ARS", "CL": "CLP", "CO": "COP"}
_CROWNS = {"SE": "SEK", "NO": "NOK", "DK": "DKK", "IS": "ISK"}
_SHARED_SIGNS = {
    sign: by_country
    for signs, by_country in (
        (("$",), _DOLLARS | _PESOS),
        (("kr", "kr.", "Kr", "Kr."), _CROWNS),
        (("¥", "￥"), {"JP": "JPY", "CN": "CNY"}),
        (("Rs", "Rs.", "₨"), {"IN": "INR", "PK": "PKR", "LK": "LKR"}),
    )
    for sign in signs
}
_SHARE_CAPITAL = re.compile(r"(?i)[ck]apita[lł].{0,40}")  # It is in the issuer's currency, whatever the bill is in.
_SALES_TAX = re.compile(r"(?im)^sales tax\b")  # The other dollar countries call theirs GST or the like.
_NOT_AFTER_A_LETTER = r"(?<![^\W\d_])"
_NOT_BEFORE_A_LETTER = r"(?![^\W\d_])"


def _alternatives(signs: list[str]) -> str:
    return "|".join(map(re.escape, sorted(signs, key=len, reverse=True)))


_ALL = [*_CODE_OF, *_SHARED_SIGNS]
UNIT = (
    f"(?:{_NOT_AFTER_A_LETTER}(?:{_alternatives([sign for sign in _ALL if len(sign) > 1])}){_NOT_BEFORE_A_LETTER}"
    f"|[{''.join(sign for sign in _ALL if len(sign) == 1)}])"
)
"""A pattern for any currency's code or sign."""


@lru_cache(maxsize=4)
def units_in(passage: Passage) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.findall(UNIT, passage.text)))


def code_of(unit: str) -> str | None:
    """The currency of a sign that only one currency uses."""
    return _CODE_OF.get(unit)


def currencies_of(unit: str, passage: Passage) -> tuple[tuple[str, ...], bool]:
    """What a sign may stand for, likeliest first, and whether that is sure. With no sign: what the passage uses."""
    if unit in _CODE_OF:
        return (_CODE_OF[unit],), True
    if not unit:
        readings = [currencies_of(other, passage) for other in units_in(passage)]
        codes = tuple(dict.fromkeys(codes[0] for codes, _ in readings))
        is_used = bool(re.search(UNIT, _SHARE_CAPITAL.sub("", passage.text)))
        return codes or _local(passage), len(codes) == 1 and is_used and all(sure for _, sure in readings)
    by_country = _SHARED_SIGNS[unit]
    named = {_CODE_OF.get(other) for other in units_in(passage)}
    likely = [code for code in by_country.values() if code in named]
    if len(likely) > 1:
        # A code that heads a column tells what the sign means; one with an amount of its own is a conversion.
        heads = [code for code in likely if re.search(rf"(?m)(?:[a-z] \(?|\D\t){code}\)?$", passage.text)]
        likely = heads if len(heads) == 1 else likely
    if not likely:
        countries = [country for country in by_country if country in countries_of(passage)]
        if unit == "$" and not countries_of(passage) and _SALES_TAX.search(passage.text):
            countries = ["US"]
        likely = [by_country[country] for country in countries]
        # Sellers bill the whole world in US dollars, so an address elsewhere may be only the customer's.
        if unit == "$" and not any(each == "US" or is_sellers_country(each, passage) for each in countries):
            likely.insert(0, "USD")
            return tuple(dict.fromkeys([*likely, *by_country.values()]))[:4], False
    return tuple(dict.fromkeys([*likely, *by_country.values()]))[:4], len(likely) == 1


def _local(passage: Passage) -> tuple[str, ...]:
    from babel.numbers import get_territory_currencies

    return tuple(
        dict.fromkeys(code for each in sorted(countries_of(passage)) for code in get_territory_currencies(each))
    )
