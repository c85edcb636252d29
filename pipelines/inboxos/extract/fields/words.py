"""Words that mark the fields of crm, intel and promotions."""

from inboxos.extract.values.labels import Words

ROLE = Words("""
ceo, cto, cfo, coo, cio, cmo, vp, svp, *founder, owner, partner, president, director, *manager*, head of, chief, lead,
officer, engineer, developer, designer, architect, consultant, analyst, counsel, attorney, solicitor, accountant,
recruiter, specialist, coordinator, administrator, assistant, associate, executive, representative, professor,
researcher, editor, producer, buyer, chair, advisor, adviser, principal, supervisor, secretary, organiser, organizer,
planner, controller, scientist, talent, sales, geschäftsführ*, *leiter, *leiterin, *leitung, inhaber*, vorstand,
*berater*, *referent*, *ingenieur*, einkauf, vertrieb, sachbearbeit*, assistenz, *anwalt, *anwältin, prokurist*,
gründer*, directeur, directrice, responsable, gérant*, chef de, cheffe de, chargé*, fondat*, président*, consultante,
avocat*, associé*, assistante, directora, gerente, jefe, jefa, coordinador*, fundador*, socio, socia, asesor*,
abogad*, ingenier*, direttore, direttrice, responsabile, titolare, amministrat*, consulente, avvocato, ingegnere,
eigenaar, *leider, adviseur, oprichter, *medewerker, inkoper, hoofd, diretor*, vd, dyrektor, kierownik
""")

DESK = Words("desk, office, team, info, sales, support, service, reception, empfang, büro, accueil, segreteria")

REQUEST = Words("""
can you, could you, would you, will you, can we, could we, shall we, are you free, are you available, do you have,
let me know, let us know, please, get back to, i need, we need, i d like, i would like, we d like, we would like,
können sie, könnten sie, kannst du, könntest du, hätten sie, würden sie, bitte, bescheid, passt ihnen, passt dir,
pouvez vous, pourriez vous, peux tu, pourrais tu, seriez vous, merci de, dites moi, auriez vous, conviendrait,
puedes, podrías, podría*, podemos, por favor, dime, avísame, confírma*, te viene, le viene,
puoi, potresti, potrebbe, può, possiamo, per favore, fammi sapere, mi faccia sapere, prego,
kun je, kunt u, kan je, zou je, zou u, laat me weten, laat het, graag, schikt, poderia, kan du, czy może*
""")
COURTESY = Words("""
any questions, have questions, any question, find the, hesitate, find attached, see attached, find enclosed,
how are you, fragen haben, hésitez, trouver ci, cualquier duda
""")

DEADLINE = Words("""
by, before, until, till, through, thru, deadline, later than, due, bis, spätestens, vor dem, avant, d ici, jusqu*,
plus tard, antes del, antes de, hasta, entro, fino, prima del, uiterlijk, vóór, tot, t m, até, senast, do dnia
""")
VALID = Words("""
exp, ends, end, ending, ended, expires, expire, expiry, expiration, expiring, valid, last day, closes, gültig, endet,
läuft, einlösbar, valable, termine, válid*, caduca, termina, finaliza, vence, valida, valido, scade*, geldig, eindigt,
verloopt, gäller, ważn*
""")
EXPIRY = DEADLINE + VALID
NOT_THE_OFFER = Words("""
return*, trial, warranty, travel*, fly, flights, stay, stays, depart*, deliver*, arriv*, ships, starts, starting,
begins, reise*, aufenthalt*, lieferung, voyage*, séjour*, livraison, viaj*, estancia*, viagg*, soggiorn*, reizen,
verblijf*
""")
TAKING_THE_OFFER = Words("""
book*, order*, buy, sale, offer, code, ends, expires, valid, gültig, valable, válid*, geldig, buche*, bestell*,
réserv*, reserv*, prenot*, boek*
""")
FROM = Words("""
from, starts, starting, between, vom, ab, ab dem, du, dès le, partir du, desde, desde el, dal, van, vanaf
""")
RANGE = Words("to, and, au, al")
ONLY = Words("only, nur, seulement, uniquement, solo, alleen")

CODE = Words("""
*code, codes, coupon, voucher, promo, gutschein, código, cupón, cupom, codice, buono, *kod, *kode, промокод
""")
NOT_A_COUPON = Words("""
to code, zip, postcode, postal, post code, area code, source code, qr, barcode, tracking, product code, item code,
booking code, dress code, fiscale, error code, sort code
""")
ENTER = Words("use, using, put, add, mention, enter, quote, apply, type, with, mit, avec, con, usa, met, gebruik")
IS_THE_CODE = Words("is your, is the code, ist ihr, ist dein, est votre, es tu, è il tuo, is je")
AT_CHECKOUT = Words(
    "checkout, promo, check out, kasse, warenkorb, panier, carrito, carrello, kassa, afrekenen, winkelmand*"
)

PERK = Words("""
free shipping, free delivery, half price, buy one get one, 2 for 1, two for one, 3 for 2, versandkostenfrei,
kostenloser versand, livraison offerte, livraison gratuite, envío gratis, envío gratuito, spedizione gratuita,
spedizione gratis, gratis verzending
""")
SAVE = Words("""
save, saving*, discount*, rebate, *rabatt*, spar*, réduction, remise, économis*, descuento, ahorr*, sconto, buono,
risparmi*, bespaar
""")
SAVED = Words("""
off, discount*, rebate, credit, voucher, coupon, back, *rabatt*, *gutschein*, sparen, günstiger, geschenkt, réduction,
remise, offert*, descuento, dto, sconto, *korting*, desconto
""")
CALL_TO_ACTION = Words("""
shop, buy, order, book, get, claim, redeem, save, upgrade, see, browse, explore, enrol*, complete, sale, offer*,
deal*, jetzt, einlösen, profite*, découvr*, achet*, compra*, reserva*, ver, acquista, scopri, bestel*, bekijk
""")

READ_MORE = Words("""
read more, read on, full story, click here, here, more, link, weiterlesen, mehr, lire la suite, leer más, leggi tutto,
lees meer
""")
