"""What a passage shows of where it was written: its language and the countries that it points to."""

import re
from collections import Counter
from functools import lru_cache

from inboxos.extract.values.candidate import Passage
from inboxos.extract.values.labels import fold

_COMMON_WORDS = {
    "en": "the your you and for with this of invoice order date amount payment thank receipt due",
    "de": "der die und ihre sie für mit von wir rechnung datum betrag bitte mwst ust bestellung summe",
    "fr": "le les votre vous pour et du des facture commande montant tva ttc merci au",
    "es": "el los su para por con factura fecha importe pedido gracias del pago",
    "it": "il di per tuo della fattura totale importo ordine grazie pagamento che",
    "nl": "het uw een voor van wij factuur btw bedrag totaal bestelling factuurdatum",
    "pt": "seu sua você não fatura valor obrigado com do da recibo",
    "pl": "faktura dla zapłaty kwota razem nip sprzedawca nabywca się płatności",
    "sv": "och att för är betala belopp kvitto summa förfallodatum",
    "da": "og til af beløb betale kvittering ikke forfaldsdato mva beløp",
    "fi": "lasku yhteensä alv eräpäivä kiitos maksu",
}
_LANGUAGE_OF = {word: language for language, words in _COMMON_WORDS.items() for word in fold(words).split()}
_US_STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]"
    "|California|New York|Texas|Washington|Florida|Illinois|Massachusetts|Colorado|Oregon|Georgia|Virginia|Delaware"
)
_STATE_NAMES = (
    "Alabama|Alaska|Arizona|Arkansas|Colorado|Connecticut|Delaware|Hawaii|Idaho|Indiana|Iowa|Kansas|Kentucky|Louisiana"
    "|Maine|Maryland|Michigan|Minnesota|Mississippi|Missouri|Montana|Nebraska|Nevada|New Hampshire|New Jersey|New York"
    "|(?:North|South) (?:Carolina|Dakota)|Ohio|Oklahoma|Oregon|Pennsylvania|Rhode Island|Tennessee|Utah|Vermont"
    "|(?:West )?Virginia|Washington|Wisconsin|Wyoming"
)
_SIGNS_OF = {
    "US": rf"(?<=[a-zA-Z]),? (?:{_US_STATES}),? {{1,2}}\d{{5}}\b(?! [A-Z][a-zäöü]{{3}})"
    r"|\bUnited States\b|\bU\.?S\.?A\b"
    r"|\b[A-Z][a-z]+, (?:NY|TX|FL|IL|NJ|OH|MN|AZ|NC|TN|DC|CA|MA|GA|PA|VA|MI|WI|UT|NV|KS|KY|CT|MD|NH|NM|VT|IA)\b"
    r"|\b(?:California|Texas|Florida|Illinois|Massachusetts)\b"
    rf"|[a-z], (?:{_STATE_NAMES})\b|\b(?:St|Ave|Rd|Blvd|Dr|Ln)\.?, (?:[A-Z][a-z]+,? ){{1,2}}(?!WA)(?:{_US_STATES})\b",
    "CA": r"\b[ABCEGHJ-NPRSTVXY]\d[A-Z] \d[A-Z]\d\b|\bCanada\b|\b(?:HST|QST|TVQ)\b",
    "AU": r"\bABN\b|\bAustralia\b|\b(?:NSW|VIC|QLD) \d{4}\b|\bPty\b",
    "NZ": r"\bNew Zealand\b|\bNZBN\b",
    "SG": r"\bSingapore\b",
    "HK": r"\bHong Kong\b",
    "MX": r"\bM[eé]xico\b|\bCFDI\b",
    "AR": r"\bArgentina\b|\bCUIT\b",
    "CL": r"\bChile\b",
    "CO": r"\bColombia\b",
    "GB": r"£|\bUnited Kingdom\b|\bGBP\b|\b[A-Z]{1,2}\d[A-Z\d]? \d[ABD-HJLNP-UW-Z]{2}\b",
    "EU": r"€|\bEUR\b|\bCHF\b",
    "IN": r"₹|\bIndia\b|\bGSTIN\b|\bINR\b|\b(?:Bengaluru|Bangalore|Mumbai|Delhi|Chennai|Kolkata|Pune|Gurugram)\b",
    "PK": r"\bPakistan\b",
    "SE": r"\bSverige\b|\bSweden\b|\bSE ?\d{12}\b|\b[Bb]ankgiro\b|\bStockholm\b",
    "NO": r"\bNorge\b|\bNorway\b|\bMVA\b|\bForetaksregisteret\b|\bOslo\b",
    "DK": r"\bDanmark\b|\bDenmark\b|\bCVR\b|\bDK ?\d{8}\b|\bKøbenhavn\b",
    "IS": r"\bÍsland\b|\bIceland\b",
    "JP": r"\bJapan\b|\bTokyo\b|[ぁ-ヿ]",
    "CN": r"\bChina\b|人民币|发票",
}
_LOCAL_TAX = re.compile(r"\b(?:[GHPQ]ST|TPS|TVQ|ABN|NZBN|IVA|RFC|CFDI|CUIT|RUT|NIT)\b")
_SAMPLE = 12_000  # Characters from each end: addresses stand at the head and the foot.


def _ends(text: str) -> str:
    return text if len(text) < 2 * _SAMPLE else f"{text[:_SAMPLE]}\n{text[-_SAMPLE:]}"


@lru_cache(maxsize=4)
def language_of(passage: Passage) -> str | None:
    counts = Counter(filter(None, map(_LANGUAGE_OF.get, fold(passage.text[:_SAMPLE]).split())))
    return next((language for language, count in counts.most_common(1) if count > 1), None)


@lru_cache(maxsize=4)
def countries_of(passage: Passage) -> frozenset[str]:
    """The countries of its addresses, tax numbers, currencies and sender's domain. "EU" is continental Europe."""
    text = _ends(passage.text)
    found = {country for country, signs in _SIGNS_OF.items() if re.search(signs, text)}
    ending = passage.sender.rpartition(".")[2].upper()
    if len(ending) == 2 and ending not in ("IO", "CO", "AI", "ME", "TV", "FM", "SO", "SH", "LY", "GG", "CC", "TO"):
        found.add("GB" if ending == "UK" else ending)
    return frozenset(found)


def is_sellers_country(country: str, passage: Passage) -> bool:
    """Whether a country that the passage points to is backed by the sender's domain, or by a local tax."""
    return passage.sender.upper().endswith(f".{country}") or bool(_LOCAL_TAX.search(_ends(passage.text)))
