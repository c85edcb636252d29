import pytest

from tests.support.mails import make_mail
from tests.support.reading import read_row


def offer(body, subject="Our offer", **options):
    """The row of a mail that was sent on Tuesday 4 March 2025."""
    options.setdefault("From", "Fernleaf Offers <news@mail.fernleaf.example>")
    return read_row("promotions", make_mail(subject, body, **options), routed=("promotions",))


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("Use code SPRING20 at checkout.", "SPRING20"),
        ("USE CODE SPRING AT CHECKOUT", "SPRING"),
        ("20% OFF WITH CODE: BLOOM", "BLOOM"),
        ("Your code:\n\nWELCOME-7H2K\n\nSHOP NOW", "WELCOME-7H2K"),
        ("Enter the code below at checkout\n\nTHANKYOU\n\nShop", "THANKYOU"),
        ("Just enter FREESHIP at checkout.", "FREESHIP"),
        ('Type the promo code "sunny" to save.', "sunny"),
        ("Use code spring20 today.", "spring20"),
        ("Use code Bloom at checkout.", "Bloom"),
        ("Use code 20OFF.", "20OFF"),
        ("Use coupon code 448812 online.", "448812"),
        ("Mit dem Gutscheincode FRÜHLING25 sparen Sie 25 %.", "FRÜHLING25"),
        ("Ihr persönlicher Code lautet: X7K2-99AB", "X7K2-99AB"),
        ("-20 % avec le code « MARS20 »", "MARS20"),
        ("Introduce el código de descuento HOLA10 en tu cesta.", "HOLA10"),
        ("Inserisci il codice sconto CIAO15 nel carrello.", "CIAO15"),
        ("Gebruik kortingscode LENTE bij het afrekenen.", "LENTE"),
        ("Save 10% with SAVE10 on the new XR500.", "SAVE10"),
        ("TAKE15 is your code for 15% off.", "TAKE15"),
        ("Enter HIKE25 in your bag", "HIKE25"),
        ("Paste spring-pro-30 when you sign up.", "spring-pro-30"),
        ("It is all cheaper with the code highfive until Sunday.", "highfive"),
        ("use code\n\nTEN", "TEN"),
        ("ONLINE CODE\tIN-STORE BARCODE\nFAMILY\t4410 0021 88", "FAMILY"),
        ("Still thinking?\n\nCB-9XK2M4QP\n\nApply it at checkout.", "CB-9XK2M4QP"),
        ("20% off everything\n\nTULIP20\n\nShop now", "TULIP20"),
        ("Ange koden SKOR i kassan.", "SKOR"),
        ("Kupuj taniej z kodem WIOSNA.", "WIOSNA"),
        ("Use o cupom\nOUTONO15", "OUTONO15"),
        ("Einfach im Warenkorb MAERZ20 eingeben.", "MAERZ20"),
        ("Votre code avantage\n4821", "4821"),
        ("The voucher code is spring-learn.", "spring-learn"),
        ("Weekly Coupon Savings", None),
        ("NO CODE NEEDED\n\nWOMENS", None),
        ("Get 10% off any order with USB4 cables.", None),
        ("20% off\n\nRTX4070\n\n$549.99", None),
        ("Use the code provided at checkout.", None),
        ("Product code: XR500. No code needed, prices are as marked.", None),
        ("NO CODE NECESSARY. ENDS SUNDAY", None),
        ("Enter your ZIP code: 94107", None),
        ("The new XR500 works with USB3 and with HDMI.", None),
        ("Learn to code HTML in a week.", None),
    ],
)
def test_the_code_is_found_by_its_label(body, code):
    assert offer(body)["Code"] == code


@pytest.mark.parametrize(
    ("body", "day"),
    [
        ("Offer ends March 9.", "2025-03-09"),
        ("Offer valid through 3/16/25 at 11:59 PM PT.", "2025-03-16"),
        ("Offer ends at 11:59 p.m. ET on Sunday, March 9, 2025.", "2025-03-09"),
        ("Valid from 5 March to 12 March 2025.", "2025-03-12"),
        ("Valid 3/4/25 - 3/17/25.", "2025-03-17"),
        ("Offer valid March 5-12, 2025.", "2025-03-12"),
        ("Sale ends Sunday.", "2025-03-09"),
        ("Today only: all hats reduced.", "2025-03-04"),
        ("Ends at midnight tomorrow.", "2025-03-05"),
        ("Your code is valid for 7 days.", "2025-03-11"),
        ("Travel until 30 June. Book by 10 March.", "2025-03-10"),
        ("Book by 10 March for travel between 1 April and 30 June.", "2025-03-10"),
        ("Gültig vom 05.03. bis 16.03.2025.", "2025-03-16"),
        ("Nur bis einschließlich Sonntag, 9. März.", "2025-03-09"),
        ("Offre valable du 5 au 12 mars 2025.", "2025-03-12"),
        ("Jusqu'au 15 mars inclus.", "2025-03-15"),
        ("Válido hasta el 31 de marzo.", "2025-03-31"),
        ("Promozione valida dal 5 al 20 marzo.", "2025-03-20"),
        ("Geldig t/m 23 maart.", "2025-03-23"),
        ("Expires 2 January.", "2026-01-02"),
        ("The coupon is void after March 20.", "2025-03-20"),
        ("Ends 3/16.", "2025-03-16"),
        ("Erbjudandet gäller t.o.m. 9/3.", "2025-03-09"),
        ("Promocja trwa od 04.03 do 09.03.2025.", "2025-03-09"),
        ("Válido até as 23h59 do dia 15/03/2025.", "2025-03-15"),
        ("Gælder til og med søndag.", "2025-03-09"),
        ("Nur noch bis morgen.", "2025-03-05"),
        ("This weekend only.", "2025-03-09"),
        ("Available until the end of March. Your trial ends on April 4.", "2025-03-31"),
        ("Apply it within the next 3 days.", "2025-03-07"),
        ("Thursday, March 6 is the last day to save.", "2025-03-06"),
        ("Valid 3/4/25 12:01am ET through 3/19/25. Not valid on purchases before 3/4/25.", "2025-03-19"),
        ("Free shipping until 31 March. The sale ends 10 March.", "2025-03-10"),
        ("Hats are reduced until 20 March. Code HATS10 expires 12 March.", "2025-03-12"),
        ("Your domain expires on May 2, 2025. The deal is live through Mar 10.", "2025-03-10"),
        ("Your welcome discount expires on 12 March.", "2025-03-12"),
        ("Reserva antes de que acabe el 20 de marzo.", "2025-03-20"),
        ("Designed by Ana, in stores March 20.", None),
        ("Returns within 30 days.", None),
        ("The sale starts on 10 March.", None),
        ("Get it delivered by 12 March.", None),
        ("Prices as of 1 March 2025.", None),
    ],
)
def test_the_last_day_is_the_offers_own(body, day):
    assert offer(body)["Expires"] == day


def test_two_last_days_that_are_equally_likely_are_flagged():
    row = offer("The hat sale ends 10 March. The boot sale ends 20 March.")
    assert (row["Expires"], row["Needs_Review"]) == ("2025-03-10", True)


def test_a_last_day_that_reads_two_ways_is_flagged():
    row = offer("Offer ends 06/07/25.")
    assert row["Needs_Review"] is True
    assert "day first or month first" in row["Review_Reason"]


@pytest.mark.parametrize(
    ("body", "discount"),
    [
        ("Made of 95% cotton, now up to 40% off.", "up to 40%"),
        ("Spend $100 and save $15.", "$15"),
        ("Sie erhalten 10 € Rabatt ab 50 €.", "10 €"),
        ("Free shipping on everything.", "Free shipping"),
        ("Jackets for $79.", None),
    ],
)
def test_the_discount_is_a_saving_and_not_a_price(body, discount):
    assert offer(body)["Discount"] == discount


def test_the_link_is_the_call_to_action_without_tracking():
    html = """<a href="https://f.example/web">View in browser</a> <a href="https://f.example/">Fernleaf</a>
        <p>Everything is 20% off.</p> <a href="https://f.example/sale?utm_source=mail&size=m">Shop the sale</a>"""
    row = offer("", html=html)
    assert (row["Merchant"], row["Link"]) == ("Fernleaf", "https://f.example/sale?size=m")


def test_a_declared_offer_is_taken_as_declared():
    html = """<script type="application/ld+json">{"@context": "http://schema.org", "@type": "DiscountOffer",
        "description": "A fifth off", "discountCode": "FIFTH", "availabilityEnds": "2025-03-20T23:59:00+01:00"}</script>
        <p>See inside.</p>"""
    row = read_row("promotions", make_mail("For you", "See inside.", html=html))
    assert [row[name] for name in ("Offer", "Code", "Expires", "Method")] == [
        "A fifth off",
        "FIFTH",
        "2025-03-20",
        "declared",
    ]


def test_evidence_quotes_the_words_and_their_place():
    evidence = offer("Use code SPRING20 at checkout.")["Evidence"].split("\n")
    assert 'Code: "Use code SPRING20" (body)' in evidence
    assert 'Offer: "Our offer" (subject)' in evidence
