"""The words that tell what kind of paper a text is."""

from inboxos.extract.values.labels import Words

INVOICE = Words("""
    debit note, fee note, belastungsanzeige, note de débit, nota de débito, nota di debito, debetnota, invoice,
    invoices, e invoice, bill, ebill, fee note, *rechnung, rechnungen, rechnungskopie, facture, factures,
    note d honoraires, frais et honoraires, factura, facturas, fattura, parcella, *factuur, nota, fatura, faktura,
    faktury, e faktura, rachunek, lasku, 請求書, 发票, bolletta, honorarnote, kostennote, gebührenbescheid,
    avis d échéance, appel de cotisation, minuta, declaratie, jaarafrekening, eindafrekening, boleto, regning
""")
RECEIPT = Words("""
    receipt, receipts, ereceipt, quittung, *beleg, kassenbon, reçu, ticket de caisse, justificatif, quittance, recibo,
    comprobante, ricevuta, scontrino, kwitantie, kassabon, betaalbewijs, comprovante, paragon, kvitto, kvittering,
    kuitti, 領収書, zuwendungsbestätigung, spendenbescheinigung, *quittung, justificante, quietanza,
    bewijs van betaling, aankoopbewijs, comprovativo, *kvitto, *kvittering, your folio, guest folio, hotel folio
""")
ORDER = Words("""
    order confirm*, confirmation of order, order acknowledg*, order received, order summary, order details,
    order placed, your order, your * order, your * * order, your * * * order, purchase confirm*, your purchase,
    your * purchase, you bought, you purchased, you won, booking confirm*, reservation confirm*, your booking, ordered,
    your trip with, your ride, your * trip, your * * trip, purchase complete*, compraste, subscription confirm*,
    has been renewed, renewal confirm*, bestellbestätigung, auftragsbestätigung, buchungsbestätigung, kaufbestätigung,
    bestelleingang, ihre bestellung, deine bestellung, ihre * bestellung, ihre * * bestellung, ihr einkauf,
    ihren einkauf, ihre buchung, confirmation de commande, votre commande, votre achat, votre réservation,
    confirmación de pedido, confirmación del pedido, confirmación de compra, tu pedido, su pedido, tu compra, su compra,
    tu reserva, conferma ordine, conferma d ordine, conferma dell ordine, tuo ordine, tuo acquisto, tua prenotazione,
    orderbevestiging, bestelbevestiging, je bestelling, uw bestelling, jouw bestelling, je aankoop, uw aankoop,
    seu pedido, sua compra, sua encomenda, potwierdzenie zamówienia, twoje zamówienie, orderbekräftelse,
    ordrebekreftelse, ordrebekræftelse, din beställning, din bestilling, din ordre, din order, tilausvahvistus,
    order * confirmed, order * processed, order * complete*, booking * confirmed, your reservation, your tickets,
    your e ticket*, reservierungsbestätigung, ihre reservierung, deine buchung, ihren kauf, ihren *kauf, deinen einkauf,
    ihre tickets, deine tickets, confirmation de réservation, commande confirmée, vos billets, confirmación de reserva,
    reserva confirmada, pedido confirmado, su reserva, tus entradas, tus billetes, conferma prenotazione,
    conferma di prenotazione, conferma acquisto, ordine confermato, prenotazione confermata, tuoi biglietti,
    boekingsbevestiging, reserveringsbevestiging, je boeking, uw boeking, je reservering, uw reservering, je tickets,
    uw tickets, confirmação de encomenda, confirmação de reserva, confirmação do pedido, sua reserva,
    potwierdzenie rezerwacji, potwierdzenie zakupu, bokningsbekräftelse, din bokning, ditt köp, dit køb, ditt kjøp,
    varausvahvistus, tilauksesi, tu viaje del, tu viaje con, votre course, deine fahrt, ihre fahrt, tua corsa, je rit,
    auktion gewonnen, vous avez remporté, ti sei aggiudicato
""")
PAYMENT = Words("""
    your payment, your * payment, payment received, payment confirm*, payment sent, payment to, payment from,
    payment of, payment successful, payment processed, payment complete*, payment notification, payment advice,
    a payment, you paid, you ve paid, you sent, sent you, you ve got money, you received money, remittance,
    your donation, has been paid, was charged, been charged, direct debit, payout, your transfer, your transaction,
    your * transaction, you donated, have donated, you authorized, you authorised, seu pix, we charged, have charged,
    we ve charged, pagamento aprovado, été débité*, ihre zahlung, deine zahlung, eine zahlung, zahlungsbestätigung,
    zahlungseingang, zahlung erhalten, zahlungsavis, ihre spende, votre paiement, un paiement, paiement reçu,
    confirmation de paiement, votre don, su pago, tu pago, un pago, pago recibido, confirmación de pago, tuo pagamento,
    un pagamento, pagamento ricevuto, conferma di pagamento, conferma pagamento, uw betaling, je betaling, een betaling,
    betaling ontvangen, betalingsbevestiging, betaalbevestiging, seu pagamento, potwierdzenie płatności, din betalning,
    din betaling, we collected, have collected, we took, ve taken, have taken, your gift of, received your premium,
    transfer sent, transfer complete*, money sent, ihre überweisung, deine überweisung, votre virement,
    tu transferencia, su transferencia, tuo bonifico, je overboeking, uw overboeking, sua transferência, twój przelew,
    din överföring, geld erhalten, hat ihnen * * gesendet, reçu de l argent, vous a envoyé, te ha enviado,
    le ha enviado, ti ha inviato, hai pagato, você pagou, has pagado, vous avez payé, operación autorizada,
    pago autorizado, transazione eseguita, transazione autorizzata, transaction approved, transaction alert,
    paiement accepté, afschrijving van, been debited, compra con tarjeta
""")
REFUND = Words("""
    refund, refunded, credit note, credit memo, *erstattung, gutschrift, stornorechnung, rechnungskorrektur,
    rückzahlung, remboursement, facture d avoir, avoir n, avoir no, note de crédit, reembolso, nota de crédito,
    factura rectificativa, rimborso, nota di credito, terugbetaling, creditnota, creditfactuur, zwrot,
    faktura korygująca, återbetalning, kreditnota, kreditfaktura, hyvityslasku
""")
REMINDER = Words("""
    payment reminder, invoice reminder, reminder invoice, overdue, past due, unpaid invoice, outstanding invoice,
    zahlungserinnerung, mahnung, relance, rappel de paiement, impayée, mise en demeure, recordatorio de pago,
    factura vencida, sollecito, betalingsherinnering, aanmaning, wezwanie do zapłaty, betalningspåminnelse, purring,
    rykker, maksumuistutus
""")
REMINDING = Words("reminder, erinnerung, rappel, recordatorio, promemoria, herinnering, lembrete, przypomnienie")
STATEMENT = Words("""
    your statement, your * statement, your * * statement, account statement, statement of account, bank statement,
    card statement, billing statement, monthly statement, estatement, kontoauszug, kreditkartenabrechnung,
    relevé de compte, votre relevé, extracto, estado de cuenta, estratto conto, rekeningafschrift, rekeningoverzicht,
    extrato, wyciąg, kontoutdrag, kontoutskrift, kontoudtog, tiliote
""")
QUOTE = Words("""
    quote, quotation, estimate, proposal, price list, purchase order, your cart, your basket,
    complete your order, complete your purchase, angebot, kostenvoranschlag, preisliste, warenkorb, devis, votre panier,
    presupuesto, cotización, carrito, preventivo, carrello, offerte, prijsopgave, winkelwagen, orçamento, oferta,
    offert, tilbud, tarjous
""")
SELF_BILLED = Words("self bill*, recipient created, gutschrift*verfahren, autofacturation, selfbilling")
PRO_FORMA = Words("pro forma, proforma*")
SHIPPING = Words("""
    shipped, dispatched, despatched, delivered, on its way, on the way, out for delivery, delivery update,
    shipping confirmation, shipping update, packing slip, delivery note, ready for pickup, versandt, verschickt,
    versendet, versandbestätigung, zugestellt, unterwegs, lieferschein, expédié*, livré*, bon de livraison,
    ha sido enviado, en camino, entregado, albarán, spedito, consegnato, is verzonden, onderweg, bezorgd, pakbon
""")
NOT_CHARGED = Words("""
    failed, declined, unsuccessful, cancelled, canceled, cancellation, will renew, renews soon, upcoming, expir*,
    update your payment, payment method, could not, couldn t, fehlgeschlagen, abgelehnt, storniert, échec, échoué,
    refusé*, annulé*, rechazad*, cancelad*, rifiutat*, non riuscito, annullat*, mislukt, geweigerd, geannuleerd
""")
ADVERT = Words("""
    off, sale, deal, deals, offer, offers, save, free, win, coupon, discount, next order, first order, next purchase,
    newsletter, rabatt, sparen, gratis, gutschein, nächste*, angebote, promo*, soldes, réduction, offert*, prochaine,
    descuento, ofertas, próxim*, sconto, prossimo, korting, aanbieding*, volgende
""")
DEALING = Words("""
    thank you for your order, thanks for your order, thank you for your purchase, thanks for your purchase,
    thank you for your payment, thanks for your payment, thank you for shopping, thanks for shopping,
    thank you for your business, thank you for your donation, thanks for riding, thanks for ordering,
    received your order, received your payment, payment method, payment terms, payment details, paid with, paid by,
    paid on, bill to, billed to, invoice to, sold to, sold by, billing address, billing period, ending in,
    you sent a payment, have charged, we ve charged, you paid, you sent, you received a payment, been charged,
    was charged, we charged, amount due, balance due, amount paid, due date, invoice date, order date, order summary,
    order total, payment due, iban, vat number, vat no, vat reg*, been refunded, issued a refund, your refund,
    is overdue, past due, minimum payment, remit to, subtotal, dank für ihre bestellung, danke für deine bestellung,
    dank für deine bestellung, dank für ihren einkauf, zahlungsart, zahlungsmethode, zahlungsziel, zahlungsbedingungen,
    rechnungsadresse, rechnungsdatum, rechnungsbetrag, kundennummer, bestelldatum, ust id*, bankverbindung, zahlbar,
    abgebucht, überweisen, sie haben eine zahlung, merci pour votre commande, merci de votre commande, mode de paiement,
    moyen de paiement, mode de règlement, adresse de facturation, date de facture, échéance, siret, ttc, été débité*,
    est confirmée, vous avez envoyé, vous avez payé, prélevé*, gracias por tu pedido, gracias por su pedido,
    gracias por tu compra, gracias por su compra, forma de pago, método de pago, base imponible, vencimiento, cif, nif,
    grazie per il tuo ordine, grazie per l acquisto, metodo di pagamento, modalità di pagamento, partita iva, p iva,
    imponibile, addebitat*, bedankt voor je bestelling, bedankt voor uw bestelling, betaalmethode, betaalwijze,
    factuurdatum, factuuradres, vervaldatum, kvk, afgeschreven, te betalen, forma de pagamento, vencimento, nip,
    termin płatności, do zapłaty, sprzedawca, förfallodatum, att betala, forfallsdato, forfaldsdato, org nr, cvr,
    eräpäivä, from your * card, to your * card, from your card, from your account, for your gift, for your donation,
    for renewing, for your records, votre carte, ihrem konto, ihrer kreditkarte, su tarjeta, tu tarjeta, tua carta,
    uw rekening, je rekening, thanks for travel*, total bill, thank you for staying, gracias por viajar,
    merci d avoir utilisé, grazie per aver viaggiato
""")
WAITING = Words("""
    your invoice, your * invoice, your bill is, your * bill is, your latest bill, your new bill, view your bill,
    view invoice, download invoice, attached invoice, invoice attached, invoice is attached, attached is the invoice,
    your receipt, view receipt, statement is ready, statement is available, statement is now, view your statement,
    ihre rechnung, ihre * rechnung, deine rechnung, deine * rechnung, anbei die rechnung, ihr kontoauszug,
    votre facture, votre * facture, votre relevé, su factura, tu factura, tua fattura, sua fattura, tua bolletta,
    uw factuur, je factuur, uw * factuur, je * factuur, sua fatura, twoja faktura, din faktura, laskusi
""")
INCOMING = Words("""
    you received a payment, you ve received a payment, you have received a payment, you received money,
    you ve got money, you ve been paid, you got paid, paid you, sent you money, sent you a payment, payout,
    you made a sale, you sold, your item sold, has paid, zahlung erhalten von, sie haben eine zahlung erhalten,
    sie haben geld erhalten, auszahlung, vous avez reçu un paiement, vous avez reçu de l argent, ha recibido un pago,
    has recibido un pago, hai ricevuto un pagamento, je hebt een betaling ontvangen, u heeft een betaling ontvangen,
    uitbetaling, remittance advice, zahlungsavis, you made the sale
""")
TO_YOU = Words("""
    sent you, you received, you ve received, you have received, paid you, hat ihnen, hat dir, vous a envoyé,
    te ha enviado, le ha enviado, ti ha inviato, heeft u, heeft je
""")
HEDGES = Words("""
    would, could, might, maybe, perhaps, about, around, roughly, approx*, i think, i guess, estimated total, wäre,
    würde, etwa, ungefähr, environ, serait, aproximad*, sería, circa, ongeveer
""")
NO_HEADING = Words("""
    policy, address, bill to, invoice to, terms, view, track, manage, download, print, request, help, questions, method,
    our, get, adresse, dirección, indirizzo
""")
LABEL_ENDS = Words("""
    number, no, nr, n, date, ref, reference, id, total, amount, nummer, datum, numéro, número, fecha, data
""")
CONDITIONS = Words("""
    if, can, may, within, policy, guarantee, cannot, wenn, falls, können, si, pouvez, puede*, se, als
""")
FORWARDED = Words("""
    forwarded message, weitergeleitete* nachricht, message transféré, message réexpédié, mensaje reenviado,
    messaggio inoltrato, doorgestuurd bericht
""")
HEADERS = {
    "sender": Words("from, von, de, da, van, od, från, fra"),
    "subject": Words("subject, betreff, objet, asunto, oggetto, onderwerp, assunto, temat, ämne, emne"),
    "date": Words("date, sent, datum, gesendet, envoyé, fecha, enviado, enviado el, data, inviato, verzonden"),
    "other": Words("to, an, a, pour, para, aan, do, till, til, cc, reply to, antwort an"),
}
ADDRESSING = Words("""
    you, your, we, our, sie, ihr*, ihnen, du, dein*, wir, vous, votre, nous, su, tu, te, hemos, has, tuo, tua, hai,
    abbiamo, u, uw, je, jouw, wij, seu, sua, você, twoj*, din, ditt, vi
""")
MAILING = Words("""
    unsubscribe, opt out, to be removed, abbestellen, abmelden, désinscri*, désabonn*, darse de baja, darte de baja,
    disiscri*, afmelden, uitschrijven
""")
REFUNDING = Words("""
    issued, sent you, processed, processing, has refunded, have refunded, been refunded, veranlasst, effectué, emitido,
    emesso, verwerkt
""")
VOID = Words("""
    has been cancelled, has been canceled, was cancelled, was canceled, not been charged, was declined,
    estimated refund, wurde storniert, été annulée, sido cancelado, stato annullato, is geannuleerd
""")
NUMBERED = Words("""
    order id, order number, order no, transaction id, booking reference, bestellnummer, auftragsnummer,
    transaktionscode, numéro de commande, número de pedido, numero ordine, bestelnummer, ordernummer
""")
REFERRING = Words("""
    order, booking, reservation, purchase, renewal, renewed, payment, *bestellung, auftrag, buchung, zahlung, commande,
    réservation, achat, paiement, pedido, reserva, compra, pago, ordine, prenotazione, acquisto, pagamento, bestelling,
    boeking, betaling, encomenda, zamówieni*, płatnoś*, beställning, betalning, bestilling, ordre, tilau*
""")
