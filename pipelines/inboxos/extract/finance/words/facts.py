"""The words that label dates, references and parties."""

from inboxos.extract.values.labels import Words

ISSUED = Words("""
    invoice date, date of invoice, issue date, date of issue, date issued, issued, issued on, bill date, billing date,
    statement date, receipt date, document date, tax point, tax date, credit note date, invoiced on, refund date,
    rechnungsdatum, belegdatum, ausstellungsdatum, gutschriftsdatum, ausgestellt am, date de facture,
    date de la facture, date facture, date de facturation, date facturation, date d émission, émise le, émis le,
    fecha de factura, fecha factura, fecha de la factura, fecha de emisión, fecha emisión, fecha de expedición,
    data fattura, data della fattura, data documento, data doc, data di emissione, data emissione, factuurdatum,
    factuur datum, datum factuur, data de emissão, data da fatura, data wystawienia, fakturadatum, fakturadato,
    laskun päivä*, datum vystavení, data faktury, datum der rechnung, rechn datum, re datum, date du document,
    date de l avoir, notadatum, kelt, emisión, emissione, emissão, émission, of issue, data di fatturazione,
    fecha de facturación
""")
PAID_ON = Words("""
    date paid, paid on, paid, payment date, date of payment, transaction date, charged on, zahlungsdatum, bezahlt am,
    transaktionsdatum, date de paiement, date du paiement, date de la transaction, payé le, fecha de pago,
    fecha del pago, fecha de la transacción, data del pagamento, data pagamento, data della transazione, betaaldatum,
    betaald op, transactiedatum, data do pagamento
""")
ORDERED = Words("""
    order date, date of order, date ordered, ordered on, placed on, order placed, purchase date, date of purchase,
    purchased on, booking date, booked on, sale date, bestelldatum, auftragsdatum, kaufdatum, buchungsdatum,
    bestellt am, aufgegeben am, bestellung vom, date de commande, date de la commande, date d achat, commandé le,
    passée le, effectuée le, commande du, fecha del pedido, fecha de pedido, fecha de compra, realizado el, data ordine,
    data dell ordine, data di acquisto, effettuato il, besteldatum, orderdatum, besteld op, aankoopdatum,
    data do pedido, data zamówienia, data sprzedaży, ordredato, réservé le, date de réservation, gebucht am,
    reservado el, fecha de reserva, prenotato il, geboekt op
""")
DATE = Words("date, dated, datum, fecha, data, dato, dnia, päivä*, päiväys, pvm, 日付")
TIME = Words("time, and, und, uhrzeit, et, heure, y, hora, e, ora, en, tijd")
DATED = Words("dated, on, of, from, vom, am, den, du, le, en date du, del, de, el, il, van, op, em, z dnia")
ON = Words("on, am, le, el, il, op, em, den")
DUE_ON = Words("""
    due, pay by, payable by, pay before, payment by, paid by, no later than, fällig*, zahlbar bis, zahlungsziel,
    zahlungstermin, bis zum, bis spätestens, ohne abzug bis, échéance, date limite, avant le, au plus tard, vencimiento,
    vence, antes del, scadenza, entro il, vervaldatum, vervaldag, uiterlijk, uiterste, betalen voor, betaal voor,
    vencimento, termin płatności, termin zapłaty, förfallo*, forfall*, forfald*, betalingsfrist, eräpäivä, splatnosti,
    à payer le, sera prélevé*, before, settle by
""")
OTHER_DAY = Words("""
    deliver*, arriv*, ship*, dispatch*, estimated, expected, period, expir*, valid, renew*, start*, end, ends, until,
    through, since, birth, visit, check in, check out, checkin, checkout, depart*, travel, return*, service, event,
    print*, updated, effective, supply, liefer*, leistung*, *zeitraum, zustell*, versand*, gültig, nächste*, anreise,
    abreise, geburt*, skonto, livraison, période, prochain*, départ, expédition, début, fin, entrega, periodo, hasta,
    próxim*, consegna, prossim*, lever*, bezorg*, t m, volgende, dostawy, okres, guaranteed, get it, collect*, pick up,
    outbound, inbound, ankunft, arrivée, llegada, arrivo, aankomst, previous, last, next, release*, certificación
""")

NUMBER = Words("""
    number, no, nr, num, nbr, n, id, identifier, ref, reference, code, nummer, numéro, número, numero, núm, nro, numer,
    référence
""")
FILLER = Words("""
    de, del, di, du, la, d, da, do, is, was, lautet, est, es, vat, fiscal, fiscale, simplificada, semplificata,
    simplifiée, elettronica, electrónica, électronique, commerciale
""")
REFERENCES = {
    "invoice": Words("""
        folio, invoice, inv, bill, credit note, credit memo, credit no, doc, doklad č, document, *rechnung, rechnungs,
        rechnungsnummer, rechnungsnr, rechn, re nr, rg nr, belegnummer, belegnr, beleg, gutschrift, gutschriftsnummer,
        facture, avoir, factura, fattura, documento, nota di credito, *factuur, declaratienr, factuurnummer, factuurnr,
        creditnota, fatura, faktura, faktury, fakturanummer, fakturanr, lasku, laskun, laskunumero, rechnungskorrektur,
        bolletta, parcella, nota, notanummer, declaratie, declaratienummer, rachunek, rachunku, abrechnungsnummer,
        fakturanum*, regning, debit note, fee note, note number, note no, honoraires, honorarnote, kostennote,
        note de crédit, nota de crédito
    """),
    "receipt": Words("""
        receipt, quittung, quittungsnummer, reçu, recibo, ricevuta, bonnummer, kvitto*, kvittering*, donation, paragon,
        bon, bonnr, kassenbon, kassabon, ticket de caisse, quittance, comprobante, justificante, scontrino, kwitantie,
        comprovante, comprovativo, kuitti, kuitin
    """),
    "order": Words("""
        order, booking, reservation, confirmation, po, bestellung, bestell, bestellnummer, bestellnr, auftrag, auftrags,
        auftragsnummer, auftragsnr, buchung, buchungsnummer, buchungscode, commande, réservation, pedido, reserva,
        compra, dossier, localizador, ordine, prenotazione, bestelling, bestelnummer, ordernummer, ordernr, encomenda,
        zamówieni*, ordre, ordrenummer, ordrenr, beställning*, tilausnumero, boeking*, reservering*, reservierung*,
        bokning*, bestilling*, rezerwacj*, varaus*, tilaus, purchase, achat, acquisto, bestelref*, bestellref*,
        orderref*
    """),
    "transaction": Words("""
        transaction, txn, payment id, payment number, refund id, transaktion, transaktionscode, transaktionsnummer,
        transaktions, transacción, operación, transazione, transactie, transactienummer, transactiereferentie,
        transação, operação, transakcji, transfer id, transfer number, transfer no, payment ref*, zahlungsreferenz,
        zahlungs id, virement, transferencia, bonifico, overboeking, przelewu
    """),
    "other": Words("""
        reference, ref, referenz, verwendungszweck, référence, referencia, riferimento, kenmerk, referentie
    """),
}
SORT_OF = Words("type, tipo, tipologia, typ, rodzaj")
STANDING = Words("""
    customer, client, account, contract, subscription, member*, mandate, policy, tax id, tracking, item, product, phone,
    tel, fax, agreement, previous, original, kunden*, vertrag*, mandat*, abonnement, contrat, compte, cliente, contrato,
    contratto, klant*, buyer reference, destinatario, automatic payment, recurring payment, profile, ursprüngliche*,
    origine, originale, oorspronkelijke
""")

SELLER = Words("""
    from, bill from, billed by, invoice from, issued by, seller, sold by, supplier, vendor, remit to, payable to,
    checks payable to, make checks payable to, make all checks payable to, verkäufer, lieferant, rechnungssteller,
    aussteller, vendeur, fournisseur, émetteur, vendedor, proveedor, emisor, fornitore, cedente, cedente prestatore,
    cedente prestatore fornitore, venditore, leverancier, verkoper, fornecedor, sprzedawca, säljare, leverandør
""")
BUYER = Words("""
    to, received from, buyer bill to, consignee ship to, bill to, billed to, invoice to, invoiced to, sold to, ship to,
    deliver to, billing address, shipping address, delivery address, invoice address, customer, client, buyer, attn,
    rechnungsempfänger, rechnungsadresse, rechnungsanschrift, lieferadresse, lieferanschrift, rechnung an, an, kunde,
    käufer, käufer leistungsempfänger, warenempfänger, facturé à, facturer à, adresse de facturation,
    adresse de livraison, destinataire, acheteur, cliente, facturar a, datos del cliente, destinatario, spett le,
    spettabile, cessionario, cessionario committente, cessionario committente cliente, customer issuer, factuuradres,
    afleveradres, aan, klant, t a v, nabywca, odbiorca, kund, köpare
""")
MERCHANT = Words("""
    merchant, merchant name, payee, paid to, payment to, payment sent to, händler, zahlungsempfänger, zahlung an,
    marchand, commerçant, bénéficiaire, comercio, beneficiario, commerciante, esercente, begunstigde, betaald aan
""")
REGISTER = Words("""
    amtsgericht, hrb, geschäftsführ*, rcs, siret, capital, capitale, kvk, registered, company no, registro
""")
BANK = Words("*bank*, banque, banco, banca, sparkasse, iban, bic, swift")
MAKER = Words("powered by, generated by, created with, created by, sent using, erstellt mit, propulsé par")
ATTENTION = Words("attn, attention, fao, t a v, z hd, zu händen, à l attention")
SLIP = Words("payment advice, remittance advice, payment slip, remittance slip")
DEPARTMENTS = Words("""
    no reply, noreply, do not reply, donotreply, billing, invoice*, invoicing, receipt*, order*, account*, payment*,
    customer, care, service*, support, team, the, sales, info, notification*, confirm*, auto, mail, department, online,
    kundenservice, kundendienst, rechnung*, buchhaltung, bestell*, ihr, dein, facturation, facture*, client*, commande*,
    équipe, facturación, pedidos, atención, al, fatturazione, ordini, servizio, klantenservice, facturatie,
    administratie
""")
SHOP = Words("store, shop, webshop, online, eu, europe, uk, deutschland, france, international, group, co, and")
SELLER_ONLY = Words("""
    seller, * seller, recipient, verkäufer, empfänger, vendeur, vendedor, venditore, verkoper, ontvanger, odbiorca,
    sprzedawca, mottagare, mottaker, modtager
""")
CODE = Words("""
    booking ref*, booking code, booking number, confirmation code, confirmation number, reservation code,
    reservation number, order ref*, order code, order number, order id, record locator, pnr, buchungscode,
    buchungsnummer, buchungsreferenz, auftragsnummer, référence dossier, * de réservation, référence de commande,
    localizador, * de reserva, codice prenotazione, * di prenotazione, boekingscode, boekingsnummer, reserveringscode,
    * rezerwacji, bokningsnummer, référence * dossier
""")
OTHER_PAPER = Words("""
    original, previous, last, next, ursprüngliche*, origine, originale, oorspronkelijke, korygowanej, reference invoice,
    ref invoice, related invoice, bezug*
""")
UP_TO = Words("""
    to, to the, bis, au, al, tot, tot en met, até, do, till, til
""")
FILED_UNDER = Words("""
    under, under number, under no, unter, unter nummer, unter der nummer, sous le numéro, sous le n, con el número,
    con il numero, onder nummer, com o número, pod numerem, med nummer, serie número, serie numero
""")
NO_NAME = Words("""
    electronic ticket, page, seite, pagina, página, original, copy, kopie, duplicate, duplicata, tel, phone, name,
    total, ticket, e ticket, online ticket, boarding pass, fahrkarte, fahrschein, billet, e billet, billete, biglietto,
    bilhete, bilet, biljett, voucher
""")
BOOKED = Words("""
    applied, posted, processed, received, made, charged, debited, collected, gebucht, verbucht, eingegangen, abgebucht,
    reçu, effectué, débité, prélevé, recibido, cargado, ricevuto, addebitato, ontvangen, verwerkt, afgeschreven,
    recebido, took, taken
""")
