import json

import pytest

from inboxos.extract.declared.einvoice import read_einvoice
from inboxos.extract.declared.schema_org import find_things
from tests.support.finance import page, row_of, rows_of, summary

CII = """<?xml version="1.0" encoding="UTF-8"?>
<r:CrossIndustryInvoice xmlns:r="urn:root" xmlns="urn:parts">
<r:ExchangedDocument><ID>R-77</ID><TypeCode>380</TypeCode>
  <IssueDateTime><DateTimeString format="102">20250203</DateTimeString></IssueDateTime></r:ExchangedDocument>
<r:SupplyChainTradeTransaction>
  <IncludedSupplyChainTradeLineItem><SpecifiedTradeProduct><Name>Posters</Name></SpecifiedTradeProduct>
  </IncludedSupplyChainTradeLineItem>
  <ApplicableHeaderTradeAgreement><SellerTradeParty><Name>Brindle GmbH</Name></SellerTradeParty>
    <BuyerTradeParty><Name>Hafen AG</Name></BuyerTradeParty></ApplicableHeaderTradeAgreement>
  <ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
    <SpecifiedTradeSettlementHeaderMonetarySummation><TaxBasisTotalAmount>100.00</TaxBasisTotalAmount>
      <TaxTotalAmount currencyID="GBP">16.00</TaxTotalAmount><TaxTotalAmount currencyID="EUR">19.00</TaxTotalAmount>
      <GrandTotalAmount>119.00</GrandTotalAmount><DuePayableAmount>69.00</DuePayableAmount>
    </SpecifiedTradeSettlementHeaderMonetarySummation></ApplicableHeaderTradeSettlement>
</r:SupplyChainTradeTransaction></r:CrossIndustryInvoice>"""
ZUGFERD_1 = (
    CII.replace("CrossIndustryInvoice", "CrossIndustryDocument")
    .replace("ExchangedDocument", "HeaderExchangedDocument")
    .replace("ApplicableHeader", "ApplicableSupplyChain")
    .replace("SettlementHeader", "Settlement")
)
UBL = """<Invoice xmlns="urn:ubl"><ID>R-77</ID><IssueDate>2025-02-03</IssueDate>
<DocumentCurrencyCode>EUR</DocumentCurrencyCode>
<AccountingSupplierParty><Party><PartyName><Name>Brindle GmbH</Name></PartyName></Party></AccountingSupplierParty>
<TaxTotal><TaxAmount currencyID="EUR">19</TaxAmount></TaxTotal>
<LegalMonetaryTotal><TaxExclusiveAmount>100</TaxExclusiveAmount><TaxInclusiveAmount>119</TaxInclusiveAmount>
</LegalMonetaryTotal><InvoiceLine><Item><Name>Posters</Name></Item></InvoiceLine></Invoice>"""
INVOICE = "invoice | out | Brindle | 119.00 | EUR | 2025-02-03 | R-77"
PRINTED = "Brindle GmbH\nRechnung Nr. R-77\nDatum: 03.02.2025\nGesamtbetrag  119,00 €"
ORDER = {"@context": "https://schema.org", "@type": "Order", "orderNumber": "A-9", "merchant": {"name": "Kite Books"}}


def json_ld(thing):
    return f'<script type="application/ld+json">{json.dumps(thing)}</script>'


@pytest.mark.parametrize("xml", [CII, ZUGFERD_1, UBL], ids=["cii", "zugferd 1", "ubl"])
def test_every_format_gives_the_same_row(xml):
    row = row_of(files={"data.xml": xml.encode()})
    assert (summary(row), row["Tax"], row["Items"], row["Method"]) == (INVOICE, "19.00", "Posters", "declared")


def test_a_credit_note_is_negative_spend():
    row = row_of(files={"data.xml": CII.replace(">380<", ">381<").encode()})
    assert (row["Kind"], row["Direction"], row["Amount"], row["Spend"]) == ("refund", "in", "119.00", "-119.00")


def test_one_invoice_in_body_pdf_and_xml_is_one_row():
    pages = [page(PRINTED), page("", "data.xml", xml=CII)]
    assert summary(row_of("Rechnung R-77", "Gesamtbetrag: 119,00 €", pages=pages)) == INVOICE


def test_data_that_does_not_add_up_is_flagged():
    assert "do not add up" in row_of(pages=[page("", xml=CII.replace("119.00", "191.00"))])["Review_Reason"]


def test_data_that_the_printed_page_contradicts_is_flagged():
    row = row_of(pages=[page(PRINTED.replace("119", "238"), xml=CII)])
    assert "different totals" in row["Review_Reason"]


def test_damaged_data_leaves_the_printed_page_to_the_rules():
    row = row_of(pages=[page(PRINTED, xml=CII[:300])])
    assert (summary(row), row["Method"]) == (INVOICE, "rules")


def test_xml_with_entities_is_refused():
    assert read_einvoice('<!DOCTYPE Invoice [<!ENTITY a "119">]>' + UBL.replace("119", "&a;")) is None


def test_an_order_in_json_ld_takes_its_date_from_the_mail():
    html = json_ld(ORDER | {"price": 21.2, "priceCurrency": "CAD"}) + "<p>Hello</p>"
    row = row_of("Thanks", "Hello", html=html)
    assert (summary(row), row["Method"]) == ("receipt | out | Kite Books | 21.20 | CAD | 2025-03-04 | A-9", "declared")


def test_a_declared_price_that_is_only_the_subtotal_is_flagged():
    text = "Order number: A-9\nSubtotal: €20.00\nPostage: €4.00\nOrder total: €24.00"
    html = json_ld(ORDER | {"price": "20.00", "priceCurrency": "EUR"}) + text.replace("\n", "<br>")
    assert "different totals" in row_of("Your order", text, html=html)["Review_Reason"]


def test_an_offer_is_no_bill():
    assert rows_of("News", "Hello", html=json_ld(ORDER | {"@type": "Offer", "price": "5.00"})) == []


def test_json_ld_and_microdata_have_one_shape():
    microdata = """<div itemscope itemtype="http://schema.org/Order"><b itemprop="orderNumber">A-9</b>
    <p itemprop="merchant" itemscope itemtype="http://schema.org/Store">
    <meta itemprop="name" content="Kite"></p></div>"""
    thing = {"@type": "Order", "orderNumber": "A-9", "merchant": {"@type": "Store", "name": "Kite"}}
    broken = '<script type="application/ld+json">{"a": </script>'
    assert (
        find_things(broken + json_ld({"@context": "https://schema.org", "@graph": [thing]}) + microdata) == [thing] * 2
    )


@pytest.mark.parametrize(
    "xml",
    [
        f"<StandardBusinessDocument><StandardBusinessDocumentHeader/>{UBL}</StandardBusinessDocument>",
        UBL.replace("<Invoice ", "<SelfBilledInvoice ").replace("</Invoice>", "</SelfBilledInvoice>"),
        UBL.replace("<DocumentCurrencyCode>EUR</DocumentCurrencyCode>", "").replace(
            "<TaxInclusiveAmount>", '<TaxInclusiveAmount currencyID="EUR">'
        ),
        CII.replace("119.00", "119.000000000000").replace(">380<", ">389<"),
        CII.replace("<GrandTotalAmount>", '<GrandTotalAmount currencyID="GBP">1</GrandTotalAmount><GrandTotalAmount>'),
        CII.replace("<GrandTotalAmount>119.00</GrandTotalAmount>", "").replace("69.00", "119.00"),
    ],
    ids=["envelope", "self-billed", "currency on the amount", "many decimals", "two currencies", "only the sum due"],
)
def test_other_shapes_of_an_e_invoice_give_the_same_row(xml):
    assert summary(row_of(files={"data.xml": xml.encode()})) == INVOICE


@pytest.mark.parametrize("code", ["380", "381", "384"])
def test_a_negative_total_is_a_refund(code):
    xml = CII.replace(">380<", f">{code}<")
    for amount in ("100.00", "19.00", "119.00"):
        xml = xml.replace(f">{amount}<", f">-{amount}<")
    row = row_of(files={"data.xml": xml.encode()})
    assert (row["Kind"], row["Amount"], row["Spend"], row["Needs_Review"]) == ("refund", "119.00", "-119.00", False)


def test_a_page_that_shows_what_is_left_after_a_deposit_agrees_with_its_data():
    assert summary(row_of(pages=[page(f"{PRINTED}\nAnzahlung  50,00 €\nZahlbetrag  69,00 €", xml=CII)])) == INVOICE


@pytest.mark.parametrize("in_one_file", [True, False])
@pytest.mark.parametrize(("right", "wrong"), [("119", "238"), ("€", "CHF"), ("03.02.", "17.02.")])
def test_a_page_that_differs_from_the_data_gives_one_flagged_row(right, wrong, in_one_file):
    text = PRINTED.replace(right, wrong)
    pages = [page(text, xml=CII)] if in_one_file else [page(text), page("", "data.xml", xml=CII)]
    assert summary(row_of(pages=pages)) == f"{INVOICE} ?"
