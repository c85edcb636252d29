"""Words that tell kinds of mail apart: English, German, French, Spanish, Italian, Dutch, then other languages.

`pct` stands for a percent sign.
"""

from inboxos.extract.values.labels import Words

OFFER = Words("""
pct off, sale, sales event, coupon*, voucher*, promo, promo code, discount*, use code, with code, at checkout, deals,
deal of the, great deal, hot deal, bargain*, clearance, special offer*, offer ends, offer expires, offer valid,
offer is, this offer, exclusive offer*, limited time, today only, last chance, ends tonight, ends soon, ends sunday,
while stocks last, while supplies last, free shipping, free delivery, free gift, free trial, for free, buy one, 2x1,
2 for 1, for the price of, half price, half off, save up to, save on, save big, save an extra, up to pct, as low as,
lowest price*, low price*, great price*, best price*, price drop*, list price, regular price, rebate*, cashback,
shop now, shop the, buy now, buy it, order now, order today, book now, upgrade now, get yours, add to cart, don t miss,
hurry, to win, giveaway, price cut*, prices slashed, new arrivals, new collection, just arrived, back in stock,
bestseller*, best seller*, pre order, in your cart, in your basket, gift ideas, black friday, cyber monday, early bird,
members only, double points, redeem, low fares, sweepstakes, chance to win, cannot be combined, minimum order,
minimum spend, your next order, your first order, we miss you, treat yourself, *rabatt*, *gutschein*, *angebote,
sonderangebot*, angebot gilt, *aktionscode, sparen sie, jetzt sparen, spare bis, spare jetzt, reduziert*, schnäppchen,
*schlussverkauf, versandkostenfrei, kostenloser versand, nur heute, nur noch bis, nur für kurze zeit, letzte chance,
jetzt kaufen, jetzt shoppen, jetzt bestellen, jetzt sichern, jetzt buchen, jetzt entdecken, zum shop,
mindestbestellwert, solange der vorrat, einlösen, einlösbar, pct auf alle*, günstiger, mit dem code, neue kollektion,
frei haus, greifen sie zu, geschenkt, soldes, réduction*, de remise, remises, promos, en promotion, offre spéciale,
offre valable, offre exclusive, offres, bon plan, bons plans, vente privée, ventes privées, vente flash,
livraison offerte, livraison gratuite, offert, offerts, offerte sur, profitez, j en profite, économisez,
dernière chance, derniers jours, avec le code, pct sur tou*, non cumulable, d achat, petits prix, rebajas, descuento*,
dto, ofertas, oferta válida, oferta especial, cupón, cupones, promoción, promociones, envío gratis, envío gratuito,
ahorra, aprovecha, compra ahora, comprar ahora, solo hoy, última oportunidad, últimos días, con el código,
usa el código, no acumulable, liquidación, mitad de precio, fin de existencias, agotar existencias, pct en tod*,
de regalo, saldi, sconto, sconti, scontat*, offerta valida, offerta speciale, promozion*, spedizione gratuita,
spedizione gratis, risparmia, approfitta*, acquista ora, solo oggi, ultimi giorni, ultima occasione, con il codice,
usa il codice, non cumulabile, in omaggio, esaurimento scorte, pct su tutt*, metà prezzo, *korting*, aanbieding*,
uitverkoop, opruiming, actiecode, gratis verzending, gratis bezorging, bespaar, profiteer, shop nu, bestel nu,
alleen vandaag, laatste kans, op op, met code, met de code, zolang de voorraad, halve prijs, desconto*, cupom, cupão,
promoção, frete grátis, portes grátis, aproveite, rea, erbjudande*, fri frakt, tilbud, udsalg, rabat, rabatu, rabatowy,
zniżk*, promocj*, wyprzedaż*, darmowa dostawa, sleva, slevy, indirim*, скидк*, распродаж*, промокод*,
*セール*, *クーポン*,
*割引*, *优惠*, *折扣*, *할인*, promoções, saldos, últimas unidades, com o código, użyj kodu, z kodem, taniej, okazj*,
rabatkode*, rabatter, kampanj*, fri fragt, tilbuddet, tilbudet, spar op til, spar opptil, alennus*, tarjous*,
two for one, bogo, participating stores, participating locations
""")

PITCH = Words("""
our new, our latest, our store, our range, our best, our biggest, all new, brand new, introducing, to introduce,
now available, available now, now open, out now, new release, just launched, new in, try, buy, purchase, order, shop,
store, shopping, upgrade, free, offer, offers, deal, price, prices, pricing, value, savings, save, fares, gift*,
exclusive*, perfect for, discover, enjoy, guarantee*, trial, in stock, collection, promotion*, bonus, register now,
sign up now, join now, get it, get a, get your, tickets, entdecke*, kaufen, bestellen, sichern, jetzt, neu im,
neuheiten, kollektion, sortiment, exklusiv*, gratis, kostenlos*, aktion, preis*, sparen, geschenk*, découvrez, achetez,
commandez, réservez, nouveauté*, boutique, exclusi*, gratuit*, prix, cadeau*, offre, craquez, descubre, compra, reserva,
novedades, colección, tienda, precio*, regalo*, oferta, disfruta, consigue, scopri, acquista, prenota, collezione,
negozio, esclusiv*, prezz*, offerta, offerte, regal*, ontdek, bestel, koop, collectie, winkel, prijs, prijzen, actie,
voordeel, compre, confira, loja, preço*, kup teraz, sprawdź, sklep*, kolekcj*, handla, köp, køb, kjøp, butik*
""")
PITCH_OPENER = Words("""
buy, try, get, save, win, shop, order, book, upgrade, grab, claim, enjoy, discover, introducing, meet the, free, new,
just, last, only, jetzt, entdecke*, sichere, hol dir, neu, nur, découvrez, profitez, nouveau, descubre, consigue,
nuevo, scopri, nuov*, ontdek, nieuw, nieuwe, nu
""")
LAUNCH = Words("now available, available now, out now, register today, register now, sneak peek")

AMUSEMENT = Words("""
comic, comics, cartoon*, horoscope*, horoskop*, horóscopo, oroscopo, horoscoop, joke of the, daily joke,
word of the day, quote of the day, thought for the day, verse of the day, crossword, trivia, daily puzzle
""")

NEWS_TITLE = Words("""
newsletter*, news, digest, weekly, daily, monthly, briefing, brief, bulletin, dispatch, roundup, round up, headlines,
edition, issue, vol, this week, the week, week in, insights, journal, gazette, times, herald, tribune, magazine, wire,
report, review, observer, letter, notes, outlook, radar, trends, analysis, changelog, release notes, what s new,
nachrichten, neuigkeiten, ausgabe, *rückblick, *überblick, *briefing, rundbrief, infobrief, *report, der woche, kw,
*zeitung, magazin, am morgen, lettre, infolettre, actualité*, actu, actus, hebdo*, édition, numéro, revue, veille,
de la semaine, quotidien*, l essentiel, boletín, noticias, semanal, edición, resumen, de la semana, diario, revista,
actualidad, notizie, notiziario, settimanale, rassegna, edizione, della settimana, bollettino, giornale, *nieuwsbrief,
*nieuws, weekoverzicht, editie, van de week, deze week, wekelijks*, *krant, boletim, edição, nyhetsbrev*, nyhedsbrev*,
nyheter, biuletyn, tygodnia, wiadomości, новости, дайджест, *ニュース*, *周刊*, nyheder, veckans, ugens,
ukens, uutiskirje*, przegląd
""")

NEWS = Words("""
read more, read on, full story, full article, read the full, read the story, continue reading, in this issue,
this issue, this week s, this week, last week, top stories, top story, headlines, in brief, in other news,
worth reading, min read, minute read, editor*, readers, column, columnist, opinion, analysis, interview, article*,
story, stories, podcast, essay, said, says, according to, announced, announces, reported, reports, released, releases,
launches, unveil*, acquires, raises, published, researchers, analysts, study, survey found, industry, regulator*,
government, court, lawsuit, percent, billion, million, open source, vulnerabilit*, flaw*, traders, tutorial, explains,
argues, thanks for reading, next issue, sponsor*, weiterlesen, mehr lesen, zum artikel, artikel lesen,
in dieser ausgabe, diese woche, dieser woche, redaktion, leser*, laut, studie, berichtet, veröffentlicht, angekündigt,
kündigt, forscher*, forschende, branche, milliarden, millionen, prozent, *regierung, meldungen, themen, analyse,
lire la suite, lire l article, dans ce numéro, cette semaine, à la une, en bref, au sommaire, rédaction, lecteurs,
selon, étude, annonce, a annoncé, publie, publié, chercheurs, secteur, milliards, millions, gouvernement, bonne lecture,
décryptage, leer más, seguir leyendo, sigue leyendo, en esta edición, en este número, esta semana, titulares, redacción,
lectores, según, estudio, anuncia, anunció, publica, investigadores, sector, millones, gobierno, análisis, artículo,
informe, leggi tutto, leggi di più, leggi l articolo, continua a leggere, in questo numero, questa settimana, in breve,
redazione, lettori, secondo, annuncia, annunciato, pubblicato, ricercatori, settore, miliardi, milioni, governo,
analisi, buona lettura, lees meer, lees verder, in deze editie, deze week, redactie, lezers, volgens, onderzoek*,
kondigt, gepubliceerd, miljard, miljoen, procent, kabinet, blijkt, leia mais, ler mais, nesta edição, segundo, läs mer,
læs mere, enligt, czytaj więcej, według, pesquisa, notícias, nesta semana, czytaj dalej, w tym numerze, badani*,
les mer, ifølge, regeringen, regjeringen, lue lisää
""")

SPONSOR = Words("""
advertisement, sponsor, sponsored, our sponsor*, presented by, brought to you, anzeige, werbung, publicité,
publicidad, pubblicità, advertentie
""")

NOTICE = Words("""
has shipped, has been shipped, was shipped, been dispatched, on its way, on the way, out for delivery, been delivered,
was delivered, tracking number, track your, your parcel, your package, your shipment, ready for pickup,
ready for collection, estimated delivery, password*, new sign in, new login, sign in attempt, security alert,
verify your, confirm your, your account, activate your, two factor, was this you, wasn t you, did not request,
didn t request, ignore this, terms of service, terms of use, updated our, updating our, changes to our, policy update,
scheduled maintenance, maintenance, outage*, downtime, incident, alert, alerts, job alert, new jobs, saved search,
warning, notification*, has failed, job failed, build failed, run failed, login failed, failure, resolved, succeeded,
cron, disk space, disk usage, automated message, automatic message, automatically generated, automated email,
do not reply, welcome to, thanks for signing up, thank you for signing up, for registering, getting started,
your subscription to, you have been subscribed, mentioned you, commented on, liked your, new follower*, followed you,
friend request, wants to connect, invited you, invitation, shared a, viewed your, assigned to you, pull request,
new message from, your appointment, reminder, check in is, boarding pass, rate your, how did we do, how was your,
short survey, your ticket, ticket received, your request has, will expire, forecast for, this is a notice, unavailable,
will be down, pending your approval, has been created, has been submitted, this message was generated, your membership,
user name, username, your registration, versandt, versendet, verschickt, ist unterwegs, zugestellt, zustellung,
sendungsnummer, sendungsverfolgung, ihre sendung, deine sendung, ihr paket, dein paket, abholbereit, passwort*,
kennwort*, anmeldung, bestätigen sie ihre, bestätige deine, ihr konto, dein konto, ihrem konto, nutzungsbedingungen,
wartung*, störung*, warnung, benachrichtigung*, fehlgeschlagen, automatisch erstellt, automatisch generiert,
willkommen bei, terminerinnerung, erinnerung, bewerten sie, einladung, expédié*, a été livré*, en route,
en cours de livraison, numéro de suivi, votre colis, point relais, mot de passe, nouvelle connexion, confirmez votre,
votre compte, conditions d utilisation, alerte, panne, échec, message automatique, ne pas répondre, bienvenue, rappel,
votre avis, ha sido enviado, en camino, en reparto, entregado, número de seguimiento, tu paquete, su paquete, tu envío,
su envío, contraseña, inicio de sesión, verifica tu, confirma tu, tu cuenta, su cuenta, condiciones de uso,
mantenimiento, alerta, aviso, notificación, mensaje automático, no respondas, no responda, bienvenid*, recordatorio,
tu cita, spedito, spedita, in consegna, consegnato, in viaggio, il tuo pacco, la tua spedizione, nuovo accesso,
conferma il tuo, il tuo account, termini di servizio, manutenzione, avviso, notifica, messaggio automatico,
non rispondere, benvenut*, promemoria, is verzonden, onderweg, bezorgd, bezorger, je pakket*, uw pakket*, track trace,
wachtwoord*, nieuwe aanmelding, bevestig je, je account, uw account, gebruiksvoorwaarden, onderhoud, storing,
waarschuwing, melding, automatisch bericht, welkom bij, herinnering, a caminho, senha, sua conta, lösenord*, ditt paket,
hasło, hasła, przesyłk*, paczka, palavra passe, foi enviad*, sua encomenda, twoje konto, har skickats, ditt konto,
din konto, din pakke, pakken din, adgangskode*, passord*, salasana*
""")

WORK = Words("""
meeting*, meet, call, project*, proposal*, contract*, agreement*, quote, quotation, budget, client*, customer*, team,
draft, review, deadline, schedule, agenda, attached, report, presentation, slides, partnership, collaborat*, pricing,
position, candidate, interview, office, company, business, colleague*, discuss*, follow up, following up, next steps,
feedback, comments, approval, approve*, sign off, scope, demo, workshop, conference, supplier*, vendor*, tender, nda,
legal, board, manager, director, department, deal, analysis, issue*, request*, document*, spreadsheet, fyi, delivery,
order, work, ltd, inc, llc, corp, *besprechung*, *termin*, *projekt*, angebot, *vertrag*, *auftrag*, kunde*, entwurf,
frist, anbei, anhang, unterlagen, anfrage, zusammenarbeit, rückmeldung, telefonat, gespräch, abstimm*, freigabe,
kolleg*, firma, gmbh, geschäftsführ*, büro, réunion, rendez vous, projet*, devis, contrat, proposition, équipe,
ci joint*, pièce jointe, partenariat, échange*, société, entreprise, dossier, livrable*, mission, responsable,
directeur, directrice, cordialement, reunión, proyecto*, presupuesto, contrato, propuesta, equipo, adjunto, plazo,
llamada, colabora*, empresa, oficina, pedido, riunione, incontro, progett*, preventivo, contratto, proposta, allegato,
scadenza, chiamata, azienda, ufficio, srl, vergadering, overleg, afspraak, offerte, voorstel, klant*, bijlage,
samenwerking, opdracht*, planning, bedrijf, kantoor, collega*, reunião, projeto*, orçamento, möte*, offert, møde*,
spotkani*, umow*, współprac*, em anexo, spotkanie, załącz*, wycen*, avtal*, aftale*, møte*, bifoga*, vedhæft*, vedlagt
""")

PRIVATE = Words("""
mom, mum, dad, grandma, grandpa, granny, aunt*, uncle, cousin, kids, baby, birthday, wedding, barbecue, bbq,
recipe, beach, hike, hiking, movie, beer*, pub, garden, dog, cat, love you,
lots of love, miss you, hugs, xoxo, xx, honey, sweetie, darling, dude, lol, funny, hilarious, yeah, gonna, wanna,
grab drinks, drinks tonight, for dinner, to dinner, the game, the match, fantasy football, golf, my wife, my husband,
girlfriend, boyfriend, the family, your family, church, haha*, joke, sister, brother, mama, papa, mutti, oma, opa,
tante, onkel, kinder, geburtstag*, hochzeit, grillen, kuchen, hab dich lieb, kuss, drück dich, bussi, schatz, maman,
mamie, papi, enfants, anniversaire, mariage, bisous, bises, je t embrasse, coucou, chéri*, abuel*, tía, tío, niños,
cumple*, boda, finde, beso*, te quiero, cariño, mamma, nonna, nonno, zia, zio, bambini, compleanno,
matrimonio, baci*, ti voglio bene, tesoro, mam, pap, kinderen, verjaardag*, bruiloft, etentje,
liefs, kus, kusjes, knuffel*, beijo*, saudade*, kram*, buziaki
""")

FORM_LETTER = Words("""
dear customer*, dear member*, dear user*, dear subscriber*, dear valued, dear client, all employees, all staff,
all users, you have been selected, you will receive this, this request has, this is to inform, this is to notify,
please click, click here, click on the link, link below, help desk, helpdesk, customer service, log message*,
geehrter kunde, geehrte kundin, liebe kund*, liebe mitglieder, hier klicken, klicken sie, kundenservice, cher client,
chère cliente, cliquez, service client, estimado cliente, haz clic, haga clic, atención al cliente, gentile cliente,
clicca, servizio clienti, beste klant, geachte klant, klik hier, klantenservice
""")

FIRST_PERSON = Words("""
i, me, my, let me know, let s, can you, could you, would you, ich, mir, mich, mein*, könnten sie, kannst du, je, j ai,
moi, mon, pourriez vous, peux tu, yo, mi, te escribo, le escribo, podrías, podría, quería, gustaría, quedo, io,
vorrei, ti scrivo, le scrivo, potresti, potrebbe, resto, ik, mij, mijn, kun je, kunt u, eu, gostaria, jag, jeg, chciał*
""")

SECOND_PERSON = Words("""
you, your, yours, ihnen, ihr, ihre*, dich, dir, dein*, vous, votre, vos, tu, tus, usted, tuo, tua, tuoi, ti, jij,
jouw, uw, você, din, ditt
""")

USE_THE_CODE = Words("""
use code, with code, enter code, use the code, promo code, coupon code, discount code, voucher code, at checkout,
gutscheincode, rabattcode, mit dem code, avec le code, code promo, con el código, usa el código, con il codice,
usa il codice, codice sconto, kortingscode, met code, met de code, com o cupom, com o código, z kodem, kod rabatowy,
rabattkod*, rabatkode*, med koden, alennuskoodi*
""")

IF_MISSENT = Words("if you received, if you are receiving, si vous recevez, si recibes, se ricevi")
"""A firm's disclaimer begins so, in words that a mailing's footer has too."""
FOOTER = Words("""
unsubscribe*, unsub, opt out, email preferences, manage preferences, manage your preferences, update your preferences,
manage your subscription*, in your browser, in browser, view online, view this post, view this email, web version,
you are receiving this, you re receiving this, you received this, you are subscribed, currently subscribed,
to be removed, remove yourself, no longer wish, rather not receive, do not wish to receive, stop receiving,
this email was sent to, this e mail was sent to, abmelden, abbestellen, austragen, abmeldung, im browser,
sie erhalten diese, du erhältst diese, webversion, désinscri*, désabonn*, votre navigateur, version en ligne,
vous recevez ce, vous recevez cet, vous recevez cette, ne plus recevoir, darse de baja, darte de baja, date de baja,
cancelar suscripción, cancelar la suscripción, el navegador, tu navegador, recibes este, disiscri*,
annulla l iscrizione, annulla iscrizione, cancella iscrizione, cancellati, nel browser, ricevi questa, afmelden,
uitschrijven, meld je af, schrijf je uit, in je browser, webversie, je ontvangt deze, u ontvangt deze, descadastr*,
cancelar inscrição, avregistrera*, avsluta prenumeration*, afmeld, wypisz, отписаться, *配信停止*, *退订*,
cancelar subscrição, anular subscrição, zrezygnuj, wypisać, avprenumerera, frameld, meld deg av, avmeld*, peru tilaus,
peruuta tilaus
""")

AUTOMATIC_SUBJECT = Words("""
out of office, out of the office, automatic reply, auto reply, autoreply, undeliverable, undelivered mail,
returned mail, delivery status notification, delivery failure, mail delivery failed, failure notice, read receipt,
abwesenheitsnotiz, automatische antwort, unzustellbar, réponse automatique, absence du bureau, non remis,
respuesta automática, fuera de la oficina, risposta automatica, fuori ufficio, automatisch antwoord, onbestelbaar,
resposta automática, automatyczna odpowiedź, autosvar, automatiskt svar, automatisk svar
""")

# The words below are looked for in the sender's name and the part of the address before the @.
ROBOT_SENDER = Words("""
*noreply*, no reply, *donotreply*, do not reply, bounce*, mailer, robot, bot, daemon, automat*, *system, no address,
ne pas repondre, nepasrepondre, no responder, noresponder, non rispondere, keine antwort, niet beantwoorden,
nao responda, *feeds, rss
""")
NOTICE_SENDER = Words("""
alert*, notif*, notice*, security, account, accounts, verify, auth, status, monitor*, root, cron, admin*, postmaster,
webmaster, tracking, shipping, shipment*, delivery, orders, order, billing, invoice*, receipt*, payment*, booking*,
confirm*, bestell*, rechnung*, commande*, factur*, pedido*, ordini, fattur*, factuur*, faktur*, calendar, reminder*,
builds, ci, support, helpdesk, versand, suivi, envios, *feeds, rss
""")
NEWS_SENDER = Words("""
*newsletter*, *news, digest, editor*, briefing, weekly, daily, bulletin, redaktion, redaction, redaccion, redazione,
redactie, lettre, infolettre, boletin, noticias, notizie, nieuwsbrief, nieuws, substack
""")
OFFER_SENDER = Words("""
offer*, deals, promo*, marketing, shop, onlineshop, webshop, shopper, shopping, store, specials, savings, rewards,
club, outlet, angebot*, aktion*, offres, boutique, ofertas, tienda, negozio, aanbieding*, acties, winkel
""")
ROLE_SENDER = Words("""
info, hello, hallo, hola, ciao, bonjour, team, service*, contact, kontakt, mail, email, update*, announce*, community,
members, membership, customer*, kundenservice, help, list, lists, owner
""")

FREE_MAIL = Words("""
aol, bluewin, free, freenet, gmail, gmx, googlemail, hotmail, icloud, laposte, libero, live, mac, mail, me, msn,
orange, outlook, posteo, proton, protonmail, sfr, t online, virgilio, wanadoo, web, yahoo, yandex, ziggo
""")
"""Domains at which anyone can have an address."""
