import pytest

from tests.support.fake_model import FakeModel
from tests.support.mails import make_mail
from tests.support.reading import read, read_row

EVERY_MODULE = ("crm", "finance", "intel", "promotions")
SECRETS = [
    ("482913 is your verification code", "Enter it to continue.", "482913"),
    ("Sign in", "Your sign-in code is 482 913. It expires in 10 minutes.", "482 913"),
    ("Your code: 482913", "Use it to log in.", "482913"),
    ("Your Acme code is 4829", "Never share it.", "4829"),
    ("Verify", "Use this code to sign in:\n\nK7Q-X2M\n\nThanks", "K7Q-X2M"),
    ("Confirm your email", "Enter the following code on our site.\n\n482913", "482913"),
    ("Security code 482913", "Hello", "482913"),
    ("G-482913 is your Acme verification code", "", "482913"),
    ("Ihr Bestätigungscode", "Ihr Bestätigungscode für die Bestellung 55512345 lautet:\n\n482913", "482913"),
    ("Connexion", "Voici votre code de vérification : 482913.", "482913"),
    ("Acceso", "Tu código de verificación es 4829-1377", "4829-1377"),
    ("OTP", "482913 is the OTP for your payment of INR 1200.00.", "482913"),
    ("Welcome", "Your temporary password is: xT9!fQ2_zz", "xT9"),
    ("Your login code", "Your login code is WXKQRT", "WXKQRT"),
    ("Password", "Reset your password here:\nhttps://a.example/r/s3cr3t", "s3cr3t"),
    ("Hello", "Could you open https://a.example/account/reset?k=s3cr3t today?", "s3cr3t"),
    ("Reset your password", "Follow this link within an hour: https://a.example/c/s3cr3t", "s3cr3t"),
    ("Sign in to Acme", "Click to sign in: https://a.example/m/s3cr3t", "s3cr3t"),
]


@pytest.mark.parametrize(("subject", "body", "secret"), SECRETS)
def test_a_secret_reaches_no_row_and_no_model_wherever_the_mail_is_routed(subject, body, secret):
    model = FakeModel({"Summary": f"The code is {secret}."})
    reading = read(make_mail(subject, body), model, routed=EVERY_MODULE, shortcuts=False)
    rows = [{"Subject": subject, **item.cells} for items in reading.items.values() for item in items]
    assert len(rows) == 4
    assert model.questions
    assert secret not in repr(rows) + repr(model.questions)


@pytest.mark.parametrize(("subject", "body", "secret"), SECRETS[:11])
def test_a_sign_in_mail_gets_no_row(subject, body, secret):
    assert read(make_mail(subject, body, From="Acme <hello@acme.example>")).modules == ()


def test_a_reset_button_is_not_the_offers_link():
    html = '<p>Get 20% off.</p><a href="https://a.example/c/1">Choose a new password</a> <a href="https://a.example/c/2">Hats</a>'
    assert (
        read_row("promotions", make_mail("Sale", "", html=html), routed=("promotions",))["Link"]
        == "https://a.example/c/2"
    )


def test_a_coupon_and_an_order_number_are_no_secrets():
    coupon = make_mail("Your code SAVE20 is waiting", "Log in and get 20% off with your code SAVE20.")
    row = read_row("promotions", coupon, routed=("promotions",))
    assert row["Code"] == "SAVE20"
    assert "Subject" not in row


@pytest.mark.parametrize("label", ["Your early access code", "Your one-time code", "Your single-use code"])
def test_a_coupon_that_is_called_like_a_sign_in_code_is_kept(label):
    mail = make_mail("The sale", f"{label} for 20% off: VIP20", From="Shop <offers@shop.example>")
    assert read_row("promotions", mail)["Code"] == "VIP20"


def test_a_colleagues_mail_keeps_its_row_without_the_passcode():
    body = "Hi Robin,\n\nCould you join the project meeting with passcode 482913?\n\nBest,\nAda"
    row = read_row("crm", make_mail("Review", body))
    assert row["Next_Step"] == "Could you join the project meeting with passcode [hidden]?"


def test_an_article_about_passwords_keeps_its_link():
    html = '<a href="https://n.example/why-password-rules-fail">Why password rules fail us all</a>'
    row = read_row("intel", make_mail("News", "", html=html), routed=("intel",))
    assert row["Links"] == "https://n.example/why-password-rules-fail"
