import pytest

from tests.support.mails import make_mail
from tests.support.reading import read_row

SENDER = "Ada Reyes <ada@northwind.example>"


def contact(body, sender=SENDER, **options):
    return read_row("crm", make_mail("The plan", body, From=sender, **options), routed=("crm",))


def signed(signature):
    return contact(f"Hi Robin,\n\nThe plan is attached.\n\nBest regards,\n{signature}")


@pytest.mark.parametrize(
    ("line", "phone"),
    [
        ("+44 (0)20 7946 0321", "+44 (0)20 7946 0321"),
        ("Fax: +49 30 23125 400\nTel.: +49 30 23125-417", "+49 30 23125-417"),
        ("(212) 555-0147 (fax)\n(212) 555-0148 (office)", "(212) 555-0148"),
        ("T 020 7946 0321 F 020 7946 0322", "020 7946 0321"),
        ("713.555.0147", "713.555.0147"),
        ("Phone: 415-555-0182 x204", "415-555-0182"),
        ("Tel. 02 5550 1820 - Fax 02 5550 1830", "02 5550 1820"),
        ("Dover, OH 44622-1830\n415-555-0182", "415-555-0182"),
        ("Fax +49 (0) 30 5550 1830\nMobil +49 170 5550182", "+49 170 5550182"),
        ("Switchboard 020 7946 0000 | Direct 020 7946 0182", "020 7946 0182"),
        ("Tél. : 01.99.00.42.17", "01.99.00.42.17"),
        ("Móvil: 612 345 678", "612 345 678"),
        ("cell. 333 1234567", "333 1234567"),
        ("06-12345678", "06-12345678"),
        ("Telefon 089 / 99 99 81 40", "089 / 99 99 81 40"),
        ("10115 Berlin, +49 30 231254", "+49 30 231254"),
        ("Suite 400 | +1 415 555 0182 | northwind.example", "+1 415 555 0182"),
        ("📞 +33 6 39 98 12 34", "+33 6 39 98 12 34"),
        ("Fon +49 (0) 40 / 55 501 – 22", "+49 (0) 40 / 55 501 – 22"),
        ("NIP 521-301-22-44\ntel. kom. 601 234 567", "601 234 567"),
        ("Conference line: 1-800-555-0100", None),
        ("IBAN DE89 3704 0044 0532 0130 00", None),
        ("Company no. 01234567, VAT 123 4567 89", None),
        ("Houston, TX 77002-7361", None),
        ("Away from 01.04.2025 - 14.04.2025", None),
    ],
)
def test_the_phone_is_the_senders_own_and_as_written(line, phone):
    assert signed(f"Ada Reyes\n{line}")["Phone"] == phone


@pytest.mark.parametrize(
    ("signature", "role", "company"),
    [
        ("Ada Reyes\nHead of Design\nNorthwind Traders Ltd", "Head of Design", "Northwind Traders Ltd"),
        ("Ada Reyes | CTO | North Wind", "CTO", "North Wind"),
        ("Ada\n\nAda Reyes\nFounder at Northwind", "Founder", "Northwind"),
        ("Ada Reyes\nProjektleiterin\nNW Holding GmbH & Co. KG", "Projektleiterin", "NW Holding GmbH & Co. KG"),
        ("Ada Reyes Senior Buyer Northwind Traders\tnorthwind.example", "Senior Buyer", "Northwind Traders"),
        ("Ada Reyes\nNorthwind Sales Group\nAccount Manager", "Account Manager", "Northwind Sales Group"),
        ("Ada", None, "Northwind"),
    ],
)
def test_role_and_company_come_from_the_signature(signature, role, company):
    row = signed(signature)
    assert (row["Role"], row["Company"]) == (role, company)


@pytest.mark.parametrize(
    ("sender", "name"),
    [
        ('"Reyes, Ada (Sales)" <ar@northwind.example>', "Ada Reyes"),
        ('"Ada Reyes, PhD" <ar@northwind.example>', "Ada Reyes"),
        ("Ada Reyes | Northwind <ar@northwind.example>", "Ada Reyes"),
        ("ada.reyes@northwind.example", "Ada Reyes"),
        ("Northwind Traders <office@northwind.example>", "Ada María Reyes"),
        ("Front Desk <desk@northwind.example>", "Ada María Reyes"),
        ("A Reyes <ar@northwind.example>", "Ada María Reyes"),
        ("ar7@northwind.example", "Ada María Reyes"),
    ],
)
def test_the_contact_is_a_person(sender, name):
    assert contact("The plan is attached.\n\nThanks,\nAda María Reyes", sender)["Contact"] == name


@pytest.mark.parametrize(("words", "doubt"), [("You can call me on", False), ("The supplier is on", True)])
def test_a_phone_outside_the_signature_is_flagged_unless_the_writer_owns_it(words, doubt):
    row = contact(f"The plan is attached. {words} 020 7946 0999.\n\nBest,\nAda")
    assert (row["Phone"], row["Needs_Review"]) == ("020 7946 0999", doubt)


def test_a_free_mail_provider_is_no_company():
    assert contact("The plan is attached.", "Ada Reyes <ada@gmail.com>")["Company"] is None


@pytest.mark.parametrize(
    "opening",
    [
        "On Mon, 3 Mar 2025 at 10:02, Robin Vale <robin@studio.example>\nwrote:\n> ",
        "Am 03.03.2025 um 10:02 schrieb Robin Vale:\n\n> ",
        "-----Original Message-----\n",
        "From: Robin Vale\nSent: Monday\nTo: Ada Reyes\n\n",
        "Robin Vale 03/03/2025 10:02 AM\nTo: Ada Reyes\ncc:\n\n",
    ],
)
def test_quoted_history_gives_no_value(opening):
    row = contact(f"That works for us.\n\nAda\n\n{opening}Could you call me by 10 March on +1 415 555 0100?")
    assert (row["Summary"], row["Phone"], row["Next_Step"], row["Follow_Up_Date"]) == (
        "That works for us.",
        None,
        None,
        None,
    )


def test_thanks_at_the_start_do_not_end_the_mail():
    row = contact("Hi Robin,\n\nThanks for the draft.\n\nOur manager wants it by noon.")
    assert (row["Summary"], row["Role"]) == ("Thanks for the draft. Our manager wants it by noon.", None)


def test_answers_between_quoted_lines_are_read():
    row = contact("On 3 March 2025, Robin wrote:\n> Is it ready?\n\nYes, it went out today.\n\n> Good.")
    assert row["Summary"] == "Yes, it went out today."


def test_with_no_model_the_texts_are_the_mails_own_words():
    row = contact(
        "Hi Robin,\n\nI hope you are well. We met on 2 February. Could you send the draft by Friday?"
        " Let me know if you have any questions.\n\nBest,\nAda"
    )
    assert row["Summary"].startswith("We met on 2 February.")
    assert (row["Next_Step"], row["Follow_Up_Date"]) == ("Could you send the draft by Friday?", "2025-03-07")
    assert row["Method"] == "rules"
