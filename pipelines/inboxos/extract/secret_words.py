"""Words that announce a sign-in code or a reset link."""

import re

from inboxos.extract.values.labels import Words

CODE = re.compile(r"c[oó]d(?:e|igo|ice)\b|kode?\b|passwor[dt]\b|kennwort\b|otp\b|pin\b|код\b|コード|码")
"""Each phrase below is looked for only around one of these, in lower case."""

SIGN_IN_CODE = Words("""
verification code, security code, login code, log in code, sign in code, signin code, authentication code, 2fa code,
two factor code, reset code, recovery code, temporary password, new password is, password is, one time password,
passcode, otp, your pin, code to sign, code to log, code to verify, code to reset, bestätigungscode, sicherheitscode,
anmeldecode, einmalpasswort, einmalkennwort, verifizierungscode, logincode, code de vérification, code de sécurité,
code de connexion, code de validation, código de verificación, código de seguridad, código de inicio,
código de verificação, codice di verifica, codice di sicurezza, verificatiecode, beveiligingscode, inlogcode,
engångskod, verifieringskod, kod weryfikacyjny, kod logowania, код подтверждения, *認証コード*, *確認コード*, *验证码*
""")
MAYBE_A_SIGN_IN_CODE = Words("""
access code, one time code, single use code, activation code, temporary code, digit code, einmalcode, zugangscode,
code à usage unique, code d accès, código de acceso, código de un solo, codice di accesso, codice monouso,
toegangscode, eenmalige code
""")
YOUR_CODE = Words("your, this code, following code, code below, dein*, ihr*, votre, ton, tu, su, tuo, je, uw")
SIGNING_IN = Words("""
sign in, log in, login, verify, do not share, don t share, never share, minutes, anmelden, anmeldung, minuten,
connexion, connecter, iniciar sesión, minutos, accedere, minuti, inloggen
""")
COUPON = Words(
    "pct, off, discount*, sale, coupon, promo*, *rabatt*, *gutschein*, réduction, descuento, sconto, *korting*"
)
OTHER_NUMBER = Words("""
order, invoice, booking, reference, ref, account, transaction, ending, id, call, bestell*, rechnung*, commande,
facture, pedido, factura, ordine, fattura, factuur*
""")

SECRET_LINK = Words("""
reset your password, reset password, reset my password, password reset, reset link, new password, set your password,
magic link, sign in link, login link, link to sign in, link to log in, click to sign in, verify your email,
verify email, confirm your email, confirm email, activate your account, passwort zurück*, neues passwort, anmeldelink,
adresse bestätigen, réinitialis*, nouveau mot de passe, lien de connexion, restablec*, nueva contraseña,
enlace de acceso, reimposta*, nuova password, link di accesso, wachtwoord opnieuw, nieuw wachtwoord,
wachtwoord herstellen, wachtwoord resetten, inloglink, redefinir
""")
SECRET_BUTTON = SECRET_LINK + Words("sign in, log in, login, einloggen, connecter, iniciar sesión, accedi, inloggen")
SIGN_IN_SUBJECT = SECRET_LINK + Words("sign in to, log in to, verify your")
SECRET_ADDRESS = re.compile(
    r"(?i)(?<![a-z])(?:reset|passw(?:or[dt])?|pwd|magic|verify|verification|activate|activation|recover|recovery|otp"
    r"|sso|o?auth|log-?in|sign[-_]?in|confirm|token)(?![a-z])|resetpass|passwordreset"
)
