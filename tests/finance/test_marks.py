import pytest

from tests.support.finance import items_of, page


def marks(subject, body, day="4 Mar", **options):
    [item] = items_of(subject, body, Date=f"{day} 2025 09:30:00 +0000", **options)
    return set(item.marks)


def invoice(day="6 Mar", number="1001", more="Order number: A-77", seller="Fernleaf Ltd", total="€24.00"):
    text = f"{seller}\nInvoice {number}\nDate: {day} 2025\n{more}\nTotal  {total}"
    return marks("Document", "Attached.", day, pages=[page(text)], From="mailer@relay.example")


def payment(day, transaction):
    body = f"You sent a payment of €24.00 to FERNLEAF LTD\nTransaction ID: {transaction}\nInvoice ID: 1001"
    return marks("Your payment", body, day, From="Paylark <service@paylark.example>")


def order(day="4 Mar"):
    return marks("Your order", "Order number: A-77\nOrder total: €24.00", day)


def test_an_invoice_is_linked_to_its_order_its_payment_and_its_reminder():
    reminder = marks("Payment reminder", "Invoice no. 1001  €24.00\nLate fee  €5.00\nTotal due  €29.00", "20 Aug")
    assert all(invoice() & other for other in (order(), payment("20 Apr", "TX1"), reminder))


@pytest.mark.parametrize("more", ["Customer number: 55012", "Contract no. 55012", "Order number: 4500012345678"])
def test_monthly_bills_are_not_linked(more):
    assert not invoice("1 Feb", "1001", more) & invoice("1 Mar", "1002", more)


def test_monthly_renewals_of_one_order_are_not_linked():
    assert not any(order(f"{day} Feb") & order(f"{day} Mar") for day in range(1, 8))


def test_two_instalments_are_not_linked():
    assert not payment("10 Mar", "TX1") & payment("10 Apr", "TX2")


@pytest.mark.parametrize("number", ["1001", "INV-2025-0001", "20250306-001"])
def test_two_suppliers_invoices_with_one_number_are_not_linked(number):
    assert not invoice(number=number) & invoice(number=number, seller="Fernleaf Roofing Ltd")


def test_another_amount_or_currency_is_not_linked():
    assert not invoice() & (invoice(total="€25.00") | invoice(total="£24.00"))


def test_a_refund_is_not_linked_to_its_purchase():
    refund = marks("Your refund", "Order number: A-77\nRefund total: €24.00")
    assert refund
    assert not refund & order()


def test_a_row_that_does_not_count_cannot_displace_one_that_does():
    assert marks("Your invoice is ready", "Invoice number: 1001") == set()
    assert marks("Your order has shipped", "Order number: A-77\nOrder total: €24.00") == set()
