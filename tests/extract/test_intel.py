from tests.support.mails import make_mail
from tests.support.reading import read_row

NEWSLETTER = """
<p><a href="https://w.example/web">View in browser</a></p><p>Home</p><p>Jobs</p>
<p>Sponsor</p><p>Acme builds the finest anvils that money can get you today.</p>
<h2><a href="https://w.example/ports?utm_medium=mail">Ports slow down for a third month</a></h2>
<blockquote>Container volumes fell again in February, according to the harbour office.</blockquote>
<h2><a href="https://w.example/rail">Rail freight gains on the roads</a></h2>
<p>Two new terminals opened in the north, and a third is being built.</p>
<p><a href="https://w.example/x/1">Unsubscribe</a> from this newsletter.</p>
"""


def test_a_newsletter_gives_its_lead_headlines_and_articles():
    mail = make_mail(
        "Issue 12: ports slow down", "", html=NEWSLETTER, From="Jo from Wharf Weekly <jo@wharfweekly.example>"
    )
    row = read_row("intel", mail)
    assert (row["Source"], row["Topic"]) == ("Wharf Weekly", "Issue 12: ports slow down")
    assert row["Summary"].startswith("Container volumes fell again in February")
    assert row["Key_Points"] == "Ports slow down for a third month\nRail freight gains on the roads"
    assert row["Links"] == "https://w.example/ports\nhttps://w.example/rail"


def test_a_plain_newsletter_is_unwrapped_and_its_links_are_found():
    body = (
        "The harbour office said on Monday that container volumes had fallen for\na third month.\n"
        "Full story: https://w.example/ports.\n\nTo unsubscribe, visit https://w.example/x/1"
    )
    row = read_row("intel", make_mail("Wharf news", body, From="news@wharf.example"))
    assert row["Summary"] == "The harbour office said on Monday that container volumes had fallen for a third month."
    assert row["Links"] == "https://w.example/ports"
