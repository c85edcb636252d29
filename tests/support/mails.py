"""Small mails for tests."""

import mimetypes
from email.message import EmailMessage


def make_mail(subject="Hello", body="Nothing much.", *, html=None, files=None, **headers):
    """A mail's bytes. Headers are given as Message_ID="…"; None leaves one out."""
    mail = EmailMessage()
    defaults = {
        "From": "Ada Reyes <ada@sender.example>",
        "To": "robin@studio.example",
        "Subject": subject,
        "Date": "Tue, 04 Mar 2025 09:30:00 +0000",
        "Message_ID": f"<{subject.encode().hex()[-60:]}@sender.example>",
    }
    for name, value in {**defaults, **headers}.items():
        if value is not None:
            mail[name.replace("_", "-")] = value
    mail.set_content(body)
    if html:
        mail.add_alternative(html, subtype="html")
    for name, data in (files or {}).items():
        main, sub = (mimetypes.guess_type(name)[0] or "application/octet-stream").split("/")
        mail.add_attachment(data, maintype=main, subtype=sub, filename=name)
    return mail.as_bytes()


def make_receipt(number, total="12.50", **options):
    body = (
        f"Thank you for your order.\n\nOrder number: A-{number:05}\nOrder date: 4 March 2025\nTotal paid: EUR {total}\n"
    )
    options.setdefault("From", "Fernleaf Supplies <orders@fernleaf.example>")
    return make_mail(f"Your receipt for order A-{number:05}", body, **options)


def make_mbox(mails):
    return b"".join(b"From - Tue Mar  4 09:30:00 2025\n" + mail + b"\n" for mail in mails)
