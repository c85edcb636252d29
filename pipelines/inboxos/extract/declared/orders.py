"""Orders and invoices among a mail's schema.org things."""

from inboxos.extract.declared.bill import Bill, Stated, state
from inboxos.extract.declared.schema_org import Thing, each, find_things, text_of
from inboxos.extract.values.amounts import find_amounts
from inboxos.extract.values.candidate import Passage

_PROPERTIES = {
    "total": ("totalPaymentDue", "totalPrice", "price"),
    "currency": ("priceCurrency", "currency"),
    "date": ("orderDate", "bookingTime"),
    "due": ("paymentDueDate", "paymentDue"),
    "invoice": ("confirmationNumber",),
    "order": ("orderNumber", "reservationNumber", "reservationId"),
    "seller": ("seller", "merchant", "provider", "broker"),
    "buyer": ("customer",),
}
_NOT_CHARGED = ("Cancelled", "Problem", "Returned", "Declined")


def read_orders(html: str) -> list[Bill]:
    """A bill for each Order, Invoice and reservation that states its total."""
    things = [
        thing for thing in find_things(html) if str(thing.get("@type")).endswith(("Order", "Invoice", "Reservation"))
    ]
    return [bill for thing in things if (bill := _bill(thing))]


def _bill(thing: Thing) -> Bill | None:
    is_invoice = thing["@type"] == "Invoice"
    flat = {
        name: value
        for order in each(thing.get("referencesOrder"))[:1]
        for name, value in order.items()
        if name == "orderNumber"
    }
    flat |= thing
    for price in each(thing.get("totalPaymentDue") or thing.get("totalPrice") or thing.get("priceSpecification"))[:1]:
        flat |= {"totalPaymentDue": None, "totalPrice": None, "price": price.get("price", price.get("value"))}
        flat |= {name: price[name] for name in _PROPERTIES["currency"] if name in price}
    facts = {}
    for fact, names in _PROPERTIES.items():
        name = next((name for name in names if text_of(flat, name)), None)
        if name and (stated := state(fact, name, text := text_of(flat, name)) or _written_total(fact, name, text)):
            facts[fact] = stated
    if "total" not in facts:
        return None
    if not is_invoice:
        facts.pop("invoice", None)
    status = text_of(thing, "orderStatus", "paymentStatus", "reservationStatus")
    offers = each(thing.get("acceptedOffer")) + each(thing.get("orderedItem"))
    return Bill(
        kind="quote" if status.endswith(_NOT_CHARGED) else "invoice" if is_invoice else "receipt",
        facts=facts,
        items=tuple(filter(None, (text_of(offer, "itemOffered", "orderedItem", "name") for offer in offers))),
    )


def _written_total(fact: str, name: str, text: str) -> Stated | None:
    """Senders write "$1,200.00" and "12,50" where a plain number belongs."""
    amounts = find_amounts(Passage(text=text)) if fact == "total" else []
    return Stated(amounts[0].value, f"{name} {text}") if len(amounts) == 1 and not amounts[0].doubt else None
