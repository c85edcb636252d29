"""E-invoices: CII (Factur-X, ZUGFeRD 2, XRechnung), ZUGFeRD 1 and UBL (Peppol)."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from inboxos.extract.declared.bill import Bill, Stated, state


def _cii(document: str, agreement: str, settlement: str, sums: str) -> dict[str, tuple[str, ...]]:
    emails = ("URIUniversalCommunication/URIID", "DefinedTradeContact/EmailURIUniversalCommunication/URIID")
    return {
        "type": (f"{document}/TypeCode",),
        "invoice": (f"{document}/ID",),
        "date": (f"{document}/IssueDateTime/DateTimeString", f"{document}/IssueDateTime"),
        "currency": (f"*/{settlement}/InvoiceCurrencyCode",),
        "total": (f"*/{settlement}/{sums}/GrandTotalAmount", f"*/{settlement}/{sums}/DuePayableAmount"),
        "net": (f"*/{settlement}/{sums}/TaxBasisTotalAmount",),
        "tax": (f"*/{settlement}/{sums}/TaxTotalAmount",),
        "rounding": (f"*/{settlement}/{sums}/RoundingAmount",),
        "due": (f"*/{settlement}/SpecifiedTradePaymentTerms/DueDateDateTime/DateTimeString",),
        "order": (
            f"*/{agreement}/SellerOrderReferencedDocument/IssuerAssignedID",
            f"*/{agreement}/BuyerOrderReferencedDocument/IssuerAssignedID",
            f"*/{agreement}/BuyerOrderReferencedDocument/ID",
        ),
        "seller": (f"*/{agreement}/SellerTradeParty/Name",),
        "seller_email": tuple(f"*/{agreement}/SellerTradeParty/{email}" for email in emails),
        "buyer": (f"*/{agreement}/BuyerTradeParty/Name",),
        "buyer_email": tuple(f"*/{agreement}/BuyerTradeParty/{email}" for email in emails),
        "items": ("*/IncludedSupplyChainTradeLineItem/SpecifiedTradeProduct/Name",),
    }


_UBL_NAMES = ("PartyLegalEntity/RegistrationName", "PartyName/Name")
_UBL = {
    "type": ("InvoiceTypeCode",),
    "invoice": ("ID",),
    "date": ("IssueDate",),
    "currency": ("DocumentCurrencyCode",),
    "total": ("LegalMonetaryTotal/TaxInclusiveAmount", "LegalMonetaryTotal/PayableAmount"),
    "net": ("LegalMonetaryTotal/TaxExclusiveAmount",),
    "tax": ("TaxTotal/TaxAmount",),
    "rounding": ("LegalMonetaryTotal/PayableRoundingAmount",),
    "due": ("DueDate", "PaymentMeans/PaymentDueDate"),
    "order": ("OrderReference/SalesOrderID", "OrderReference/ID"),
    "seller": tuple(f"AccountingSupplierParty/Party/{name}" for name in _UBL_NAMES),
    "seller_email": ("AccountingSupplierParty/Party/Contact/ElectronicMail",),
    "buyer": tuple(f"AccountingCustomerParty/Party/{name}" for name in _UBL_NAMES),
    "buyer_email": ("AccountingCustomerParty/Party/Contact/ElectronicMail",),
    "items": ("*/Item/Name",),
}
_PATHS_BY_ROOT = {
    "CrossIndustryInvoice": _cii(
        "ExchangedDocument",
        "ApplicableHeaderTradeAgreement",
        "ApplicableHeaderTradeSettlement",
        "SpecifiedTradeSettlementHeaderMonetarySummation",
    ),
    "CrossIndustryDocument": _cii(
        "HeaderExchangedDocument",
        "ApplicableSupplyChainTradeAgreement",
        "ApplicableSupplyChainTradeSettlement",
        "SpecifiedTradeSettlementMonetarySummation",
    ),
    "Invoice": _UBL,
    "CreditNote": _UBL,
    "SelfBilledInvoice": _UBL,
    "SelfBilledCreditNote": _UBL,
}
# Document types, from the code list UNTDID 1001.
_KINDS = {**dict.fromkeys(("81", "83", "261", "262", "296", "308", "381", "396", "532"), "refund"), "325": "quote"}


def read_einvoice(xml: str) -> Bill | None:
    """The bill in this XML, or None if it is no e-invoice, is damaged or states no total."""
    try:
        root: Element = fromstring(xml.lstrip("\ufeff \t\r\n"))
    except (ParseError, DefusedXmlException, ValueError):
        return None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag == "StandardBusinessDocument" and len(root):
        root = root[-1]  # Peppol's envelope.
    # Early ZUGFeRD 1 files have other names for the root.
    paths = _PATHS_BY_ROOT.get(root.tag if root.find("HeaderExchangedDocument") is None else "CrossIndustryDocument")
    if paths is None:
        return None
    currency = root.findtext(paths["currency"][0], "").strip()
    facts = {fact: stated for fact in paths if (stated := _first(root, fact, paths[fact], currency))}
    if "total" not in facts:
        return None
    # An amount's own currency outweighs the document's.
    totals = [each for path in paths["total"] for each in root.iterfind(path)]
    units = [each.get("currencyID", currency) for each in totals]
    if currency not in units and (unit := state("currency", "currencyID", units[0])):
        facts["currency"] = unit
    code = facts.pop("type", Stated("", "")).value
    facts.pop("items", None)
    return Bill(
        kind="refund" if root.tag.endswith("CreditNote") else _KINDS.get(code, "invoice"),
        facts=facts,
        items=tuple(" ".join(item.text.split()) for item in root.iterfind(paths["items"][0]) if item.text),
    )


def _first(root: Element, fact: str, paths: tuple[str, ...], currency: str) -> Stated | None:
    for path in paths:
        # Tax may be stated a second time, in the currency of the seller's books.
        for element in sorted(root.findall(path), key=lambda element: element.get("currencyID", currency) != currency):
            name = path.removesuffix("/DateTimeString").rpartition("/")[2]
            if stated := state(fact, name, element.text or ""):
                return stated
    return None
