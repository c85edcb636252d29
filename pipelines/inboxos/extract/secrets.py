"""Sign-in codes and reset links are blanked before anything reads a mail, so that no row and no model sees them."""

import re
from dataclasses import replace

from inboxos.extract.compact import URL
from inboxos.extract.context import Content
from inboxos.extract.values.labels import Words, fold
from inboxos.mail.model import Link

MASK = "[hidden]"
_REACH = 160  # Characters between the words that announce a secret and the secret.

_ANNOUNCES_CODE = re.compile(
    r"(?:verification|security|log-?in|sign[- ]?in|one[- ]time|single[- ]use|authentication|access|2fa|two[- ]factor"
    r"|reset|recovery|activation|temporary) (?:pass)?(?:code|password|pin)|passcode|\botp\b|password(?: is|:)"
    r"|code (?:below )?to (?:sign|log|verify|confirm your|reset|finish|continue)"
    r"|(?:bestätigungs|sicherheits|anmelde|einmal|verifizierungs|zugangs|login-?)(?:code|passwort|kennwort)"
    r"|code (?:de (?:vérification|sécurité|connexion|validation)|à usage unique|d.accès|d.authentification)"
    r"|c[óo]digo de (?:verifica\w+|segur\w+|ac+es+o|inicio de sesión|un solo uso)"
    r"|codice (?:di (?:verifica|sicurezza|accesso)|monouso)|(?:verificatie|beveiligings|inlog|toegangs)code"
    r"|eenmalige code|engångskod|verifieringskod|kod (?:weryfikacyjny|logowania)|код подтверждения|認証コード|確認コード|验证码"
)
_HINTS = ("cod", "cód", "kod", "pass", "kennwort", "otp", " pin", "код", "コード", "码")  # One is in every match above.
_BARE_CODE = re.compile(r"\b(?:your|dein|ihr|votre|ton|tu|su|tuo|je|uw) (?:\S{1,20} )?(?:code|código|codice)\b")
_SIGNING_IN = Words("""
sign in, log in, login, verify, do not share, don t share, never share, minutes, anmeld*, minuten, connexion, connecter,
iniciar sesión, minutos, accedere, minuti, inloggen
""")
_CODE = re.compile(
    r"(?<![\w.,/:#€$£+-])(?:\d{3,4}[ -]\d{3}|\d(?: \d){3,7}|(?:[A-Z]-)?\d{4,10}|[A-Z0-9]{3,5}-[A-Z0-9]{3,5}"
    r"|(?=[A-Za-z]{0,15}\d)(?=\d{0,15}[A-Za-z])[A-Za-z0-9]{5,16})(?![\w%/@-]|[.,:]\d| \d)",
    re.ASCII,
)
_SECRET_ADDRESS = re.compile(
    r"(?i)(?<![a-z])(?:reset|passw(?:or[dt])?|pwd|magic|verify|verification|activate|activation|recover|recovery|otp"
    r"|sso|o?auth|log-?in|sign[-_]?in|confirm|token)(?![a-z])|resetpass|passwordreset"
)
_SECRET_LINK = Words("""
reset your password, reset password, reset my password, password reset, reset link, new password, set your password,
magic link, sign in link, login link, link to sign in, link to log in, verify your email, verify email,
confirm your email, confirm email, activate your account, passwort zurück*, passwort zurückzusetzen, neues passwort,
anmeldelink, adresse bestätigen, réinitialis*, nouveau mot de passe, lien de connexion, restablec*, nueva contraseña,
enlace de acceso, reimposta*, nuova password, link di accesso, wachtwoord opnieuw, nieuw wachtwoord,
wachtwoord herstellen, wachtwoord resetten, inloglink, redefinir
""")
_SECRET_BUTTON = _SECRET_LINK + Words(
    "sign in, log in, login, anmelden, einloggen, connecter, iniciar sesión, accedi, inloggen"
)


def without_secrets(content: Content) -> tuple[Content, bool]:
    """The content with its secrets blanked, and whether it held a sign-in code."""
    mail = content.mail
    codes = _codes(f"{mail.subject}\n{mail.text}")
    hidden = {link.url for link in mail.links if _is_secret(link)}

    def blank_link(match: re.Match[str]) -> str:
        lead = match.string[max(0, match.start() - _REACH) : match.start()]
        secret = match[0] in hidden or _SECRET_ADDRESS.search(match[0]) or _SECRET_LINK.within(fold(lead))
        if secret:
            hidden.add(match[0].rstrip(".,;"))
        return MASK if secret else match[0]

    def blank(text: str) -> str:
        text = URL.sub(blank_link, text)
        return _CODE.sub(lambda match: MASK if match[0] in codes else match[0], text) if codes else text

    subject, text = blank(mail.subject), blank(mail.text)
    links = tuple(
        Link(blank(link.text), link.url)
        for link in mail.links
        if link.url not in hidden and not any(code in link.url for code in codes)
    )
    return replace(content, mail=replace(mail, subject=subject, text=text, links=links)), bool(codes)


def _is_secret(link: Link) -> bool:
    return bool(_SECRET_ADDRESS.search(link.url)) or _SECRET_BUTTON.within(fold(link.text))


def _codes(text: str) -> set[str]:
    """For each announcement, the code that follows it or else stands just before it, as in `123456 is your code`."""
    lower = text.replace("İ", "I").lower()  # The one letter whose lower case is longer.
    if not any(hint in lower for hint in _HINTS):
        return set()
    places = [match.span() for match in _ANNOUNCES_CODE.finditer(lower)]
    for match in _BARE_CODE.finditer(lower):
        near = lower[max(0, match.start() - _REACH) : match.end() + _REACH]
        if _SIGNING_IN.within(fold(near)) and "%" not in near:
            places.append(match.span())
    codes = set()
    for start, end in places:
        before = _CODE.findall(text, max(text.rfind("\n", max(0, start - 50), start) + 1, start - 50), start)
        after = _CODE.findall(text, end, end + _REACH)
        codes.update([code for code in (*before[::-1], *after) if not re.fullmatch(r"(19|20)\d\d", code)][:1])
    return codes
