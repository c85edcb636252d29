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
avocat*, associé*, assistante, directora, gerente, jefe, jefa, coordinador*, fundador*, socio, socia, asesor*, abogad*,
ingenier*, direttore, direttrice, responsabile, titolare, amministrat*, consulente, avvocato, ingegnere, eigenaar,
*leider, adviseur, oprichter, *medewerker, inkoper, hoofd, diretor*, vd, dyrektor, kierownik, gestor*, coordenador*,
engenheir*, prezes, specjalist*, właściciel*, *chef, *ansvarig, *ansvarlig, *leder, *ledare, direktør, toimitusjohtaja,
*päällikkö
""")

DESK = Words("""
desk, office, team, info, sales, support, service, reception, empfang, büro, accueil, segreteria, admin, accounts,
enquiries, vertrieb, verkauf, commercial, comercial, ventas, vendas, geral, commerciale, verkoop, biuro, sekretariat,
kontor, salg, ufficio, servizio, export, department, departamento, abteilung, afdeling
""")
SWITCHBOARD = Words("switchboard, main, reception, zentrale, standard, accueil, centralita, centralino, algemeen")
MY_NUMBER = Words("""
me, my, i, mine, us, mich, mir, mein*, ich, uns, moi, mon, ma, je, mi, llám*, chiam*, mio, mij, mijn, ik, meu, mnie,
mój, mig, meg, min, mitt
""")

REQUEST = Words("""
can you, could you, would you, will you, can we, could we, shall we, are you free, are you available, do you have,
let me know, let us know, please, get back to, i need, we need, i d like, i would like, we d like, we would like,
können sie, könnten sie, kannst du, könntest du, hätten sie, würden sie, bitte, bescheid, passt ihnen, passt dir,
pouvez vous, pourriez vous, peux tu, pourrais tu, seriez vous, merci de, dites moi, auriez vous, conviendrait, puedes,
podrías, podría*, podemos, por favor, dime, avísame, confírma*, te viene, le viene, puoi, potresti, potrebbe, può,
possiamo, per favore, fammi sapere, mi faccia sapere, prego, kun je, kunt u, kan je, zou je, zou u, laat me weten,
laat het, graag, schikt, poderia, kan du, czy może*, consegue, pode enviar, proszę o, czy mógł*, czy mogł*, kan ni,
kunne du, vänligen, venligst, vennligst, voisitko
""")
COURTESY = Words("""
any questions, have questions, any question, find the, hesitate, find attached, see attached, find enclosed,
how are you, fragen haben, hésitez, trouver ci, cualquier duda
""")

DEADLINE = Words("""
by, before, until, till, through, thru, deadline, later than, due, bis, spätestens, vor dem, avant, d ici, jusqu*,
plus tard, antes del, antes de, hasta, entro, fino, prima del, uiterlijk, vóór, tot, t m, até, senast, do dnia, til, do,
senest, innen, inden, innan, tom, t o m, najpóźniej, antes
""")
VALID = Words("""
exp, ends, end, ending, ended, expires, expire, expiry, expiration, expiring, valid, last day, closes, gültig, endet,
läuft, einlösbar, valable, termine, válid*, caduca, termina, finaliza, vence, valida, valido, scade*, geldig, eindigt,
verloopt, gäller, ważn*, no good after, void after, good for, good through, good until, good thru, runs out, final day,
last chance, gilt, expira*, validade, validité, validez, gælder, gjelder, gyldig*, giltig*, udløber, utløper, slutar,
slutter, går ut, obowiązuje, trwa, wygasa, kończy, voimassa, päättyy, varer, varar
""")
EXPIRY = DEADLINE + VALID
NOT_THE_OFFER = Words("""
return*, trial, warranty, travel*, fly, flights, stay, stays, depart*, deliver*, arriv*, ships, starts, starting,
begins, reise*, aufenthalt*, lieferung, voyage*, séjour*, livraison, viaj*, estancia*, viagg*, soggiorn*, reizen,
verblijf*, points, exchange*, entries, winner*, rückgabe*, retour*, devoluc*, devoluç*, entrega*, consegna, bezorg*,
lever*, dostaw*, zwrot*, retur*, not valid on, trial ends, trial expires, points expire, travel valid,
subscription expires, membership expires, warranty expires, announce*, besteld, cancel*, storn*, annul*, made before,
earned, course runs, conference runs, takes place, will be held, findet
""")
THE_OFFER = Words("offer*, deal, discount*, sale, saving*, gift, reward*, credit, chance, treat, off")
SIDE_OFFER = Words("""
shipping, delivery, financing, gift card*, points, reward*, sweepstakes, contest, rebate, versand*, livraison, envío,
spedizione, verzending
""")
TAKING_THE_OFFER = Words("""
book*, order*, buy, sale, offer, code, ends, expires, valid, gültig, valable, válid*, geldig, buche*, bestell*,
réserv*, reserv*, prenot*, boek*
""")
FROM = Words("""
from, starts, starting, between, vom, ab, ab dem, du, dès le, partir du, desde, desde el, dal, van, vanaf, partir de,
partir del, od, från, fra, alkaen
""")
WITHIN = Words("within, next, innerhalb, nächsten, sous, dans les, próximos, entro, binnen, w ciągu, inom, innen")
FILLER = Words("""
the, this, on, at, of, end, day, midnight, noon, close, time, local, eastern, pacific, central, and including, zum, am,
um, uhr, einschl*, mitternacht, au, à, le, minuit, el, las, del, día, medianoche, al, il, alle, ore, mezzanotte, en met,
middernacht, as, às, o, godz, og med, och med, den, kl, que, acabe, termine, finalice, fin, final, fine, ende, ablauf,
des, du, de, next, coming
""")
"""What may stand between a word such as "until" and its date."""
RANGE = Words("to, and, au, al, a")
IS_THE_LAST_DAY = Words("""
is the last day, is your last day, is the final day, is the deadline, is your last chance, ist der letzte tag,
est le dernier jour, es el último día, è l ultimo giorno, is de laatste dag
""")
ONLY = Words("only, nur, seulement, uniquement, solo, alleen, só, apenas, tylko, endast, bara, kun, vain")

CODE = Words("""
*code, codes, coupon, voucher, promo, gutschein, código, cupón, cupom, codice, buono, *kod, *kode, промокод, cupão,
kupon*, kupong*, *koden, kodem, kodu, *koodi, *koodilla, *codes, hasło, hasłem, koodia
""")
NOT_A_COUPON = Words("""
to code, zip, postcode, postal, post code, area code, source code, qr, barcode, tracking, product code, item code,
booking code, dress code, fiscale, error code, sort code, no code, no promo code, no coupon, no coupon code,
no discount code, without code, without a code, ohne code, kein code, sans code, sin código, senza codice, geen code,
sem código, bez kodu, código postal, code postal, kod pocztowy, style code, colour code, color code, offer id
""")
ENTER = Words("""
enter, entering, type, type in, paste, key in, pop in, punch in, input, apply, quote, quoting, mention, redeem, gib,
geben sie, saisissez, entrez, tapez, indiquez, introduce, ingresa, escribe, inserisci, digita, vul, voer, insira,
digite, introduza, wpisz, podaj, ange, skriv, indtast, oppgi, syötä, put in
""")
USE = ENTER + Words("""
use, using, put, add, with, mit, nutze, avec, utilisez, con, usa, met, gebruik, com, utilize, użyj, med, använd, brug,
bruk, käytä
""")
COPY = Words("copy, kopieren, copier, copiez, copiar, copia, kopieer, kopiuj, skopiuj, kopiera, kopier")
IS_THE_CODE = Words("""
is your, is the code, ist ihr, ist dein, est votre, es tu, è il tuo, is je, eingeben, angeben, einlösen, invullen,
invoeren
""")
AT_CHECKOUT = Words("""
checkout, promo, check out, kasse, warenkorb, panier, carrito, carrello, kassa, afrekenen, winkelmand*, coupon,
your bag, basket, cart, the till, paiement, cesta, al pagar, carrinho, koszyk*, kassan, kassen, kassalla, varukorg*,
kurven, handlekurv*
""")

PERK = Words("""
free shipping, free delivery, half price, buy one get one, 2 for 1, two for one, 3 for 2, versandkostenfrei,
kostenloser versand, livraison offerte, livraison gratuite, envío gratis, envío gratuito, spedizione gratuita,
spedizione gratis, gratis verzending, frete grátis, portes grátis, darmowa dostawa, fri frakt, fri fragt
""")
SAVE = Words("""
save, saving*, discount*, rebate, *rabatt*, spar*, réduction, remise, économis*, descuento, ahorr*, sconto, buono,
risparmi*, bespaar, desconto, poupe, economize, rabat*, zniżk*, oszczęd*
""")
SAVED = Words("""
off, discount*, rebate, credit, voucher, coupon, back, *rabatt*, *gutschein*, sparen, günstiger, geschenkt, réduction,
remise, offert*, descuento, dto, sconto, *korting*, desconto, rabat*, zniżk*, taniej, avslag, alennus*
""")
CALL_TO_ACTION = Words("""
shop, buy, order, book, get, claim, redeem, save, upgrade, see, browse, explore, enrol*, complete, sale, offer*, deal*,
jetzt, einlösen, profite*, découvr*, achet*, compra*, reserva*, ver, acquista, scopri, bestel*, bekijk, aproveit*, kup*,
sprawdź, handla, köp, køb, kjøp, osta
""")

READ_MORE = Words("""
read more, read on, full story, click here, here, more, link, weiterlesen, mehr, lire la suite, leer más, leggi tutto,
lees meer
""")
