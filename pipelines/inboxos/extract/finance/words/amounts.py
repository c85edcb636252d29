"""The words that label amounts."""

from inboxos.extract.values.labels import Words

GRAND = Words("""
    grand total, order total, total order, invoice total, total invoice, invoice amount, total for this, total amount,
    total charged, total charge, total cost, total price, total billed, total of order, purchase total, final total,
    gross, total fare, trip total, booking total, receipt total, bill total, bill amount, amount billed, order amount,
    gesamtkosten, gesamtbetrag, gesamtsumme, gesamtpreis, rechnungsbetrag, rechnungssumme, rechnungsendbetrag,
    endbetrag, endsumme, endpreis, brutto*, *brutto, bestellsumme, bestellwert, auftragssumme, rechnungstotal,
    gesamttotal, ttc, t t c, tvac, montant total, total general, total de la commande, total de la facture,
    total facture, montant de la facture, montant de votre facture, toutes taxes, importe total, total factura,
    total del pedido, total de la factura, precio total, monto total, totale fattura, totale documento, totale ordine,
    totale complessivo, importo complessivo, importo totale, totale generale, totaalbedrag, factuurbedrag,
    factuurtotaal, factuur totaal, eindtotaal, totaalprijs, eindbedrag, valor total, total da fatura, total geral,
    total do pedido, wartość zamówienia, totalbelopp, totalsumma, totalbeløp, totalbeløb, fakturabelopp, fakturabeløp,
    fakturabeløb, loppusumma, rechnungswert, final price, final amount, total payable, all in price, gesamtbeitrag,
    gesamtentgelt, gesamtwert, auftragswert, reisepreis, prix total, prix final, montant final, coût total,
    precio final, importe final, coste total, total compra, prezzo totale, prezzo finale, totale bolletta, costo totale,
    totale prijs, totaal bedrag, totale kosten, preço total, preço final, valor final, total do documento,
    kwota całkowita, cena całkowita, łączna kwota, totalpris, samlet pris, samlet beløb, slutsumma, kokonaishinta,
    kokonaissumma
""")
TOTAL = Words("""
    total, totals, totaling, totalling, comes to, gesamt, insgesamt, summe, somme, totale, totaal, razem, suma, łącznie,
    ogółem, totalt, summa, sum, i alt, yhteensä, celkem, 合計, 合计, összesen, toplam, итого, month s charges,
    new charges, current charges, altogether, in all, zusammen, au total, in totaal, ialt, sammenlagt, tilsammen,
    sammanlagt
""")
DUE = Words("""
    due, payable, to pay, to be paid, please pay, owing, you owe, outstanding, pay this amount, zu zahlen*, zahlbetrag,
    zahlungsbetrag, fällige*, offene*, restbetrag, zu bezahlen, überweisungsbetrag, forderung, nachzahlung,
    gesamtforderung, à payer, à régler, montant dû, total dû, solde dû, restant dû, somme due, à prélever, a pagar,
    pendiente, a abonar, da pagare, a pagare, dovuto, te betalen, te voldoen, openstaand*, verschuldigd*, do zapłaty,
    att betala, å betale, til betaling, at betale, maksettava*, k úhradě, uhradit, please remit, we ll take,
    we will collect, we ll collect, zahlsumme, te incasseren, devo pagare, buchen ab, buchen wir, ziehen wir,
    abbuchungsbetrag, einzugsbetrag, lastschriftbetrag, zu überweisen, zu entrichten, à acquitter, à verser, a ingresar,
    a cargar, da versare, da addebitare, da saldare, over te maken, incassobedrag, a liquidar, do uregulowania,
    należność, att erlägga
""")
PAID = Words("""
    paid, payment, charged, charge of, debit of, debited, billed, you sent, you ve sent, you have sent, received,
    sent you, authorised, authorized, donation, donated, purchase of, transaction of, transfer of, you spent, bezahlt*,
    gezahlt*, zahlung, abgebucht*, belastet*, eingezogen, spende, payé*, paiement, réglé*, règlement, débité*, pagaste,
    prélevé, prélèvement, don de, pagado, pago, cobrado, cargado, pagato, pagamento, addebitato, addebito, betaald*,
    betaling, afgeschreven, voldaan, zapłacono, płatność, wpłata, betalt, betalat, betalning, maksettu, collected,
    we took, we ve taken, we have taken, taken from, deducted from, abbuchung, beglichen, encaissé*, versé*, abonado,
    cargo en, versato, saldato, pagou, pago com, cobrança, opłacono, pobrano, debiterat, dragits, trukket, veloitettu,
    amount sent, gesendeter betrag, montant envoyé, importe enviado, importo inviato, verzonden bedrag, compra por,
    achat de, acquisto di, aankoop van
""")
REFUNDED = Words("""
    refund, refunded, total credit, credit total, credited, *erstattung*, *erstattet*, gutschrift*, gutgeschrieben,
    rembours*, avoir, reembols*, devolución, rimbors*, terugbeta*, teruggestort, creditbedrag, zwrot*, återbetal*,
    refusjon, refunder*, zu ihren gunsten, in uw voordeel, en votre faveur, a su favor
""")
AMOUNT = Words("""
    amount, amounting to, betrag, in höhe von, montant, importe, monto, importo, bedrag, valor, montante, kwota, belopp,
    beløp, beløb
""")
BALANCE = Words("""
    balance, saldo, kontostand, endsaldo, solde, eindsaldo
""")
CLOSING = Words("""
    new, closing, ending, statement, neuer, nouveau, nuevo, final, finale, nuovo, nieuw, endsaldo, eindsaldo
""")
NET = Words("""
    subtotal, sub total, subtotals, net, item total, items total, total items, total goods, goods total, merchandise,
    product total, products total, line total, taxable, pre tax, untaxed, tax base, basis, base, zwischensumme,
    zwischentotal, netto*, *netto, warenwert, positionssumme, summe positionen, artikelsumme, steuerbasis*, basisbetrag,
    sous total, ht, h t, htva, total produits, total articles, neto, imponibile, subtotale, totale parziale, subtotaal,
    grondslag, líquido, suma częściowa, delsumma, delsum, veroton, välisumma, 小計, total bruto, importe bruto,
    suma bruta
""")
TAX = Words("""
    tax, taxes, vat, v a t, gst, hst, pst, qst, igst, cgst, sgst, mwst, mw st, ust, *steuer, *steuern, steuerbetrag,
    umsatzsteuerbetrag, tva, t v a, taxe, tps, tvq, iva, i v a, igic, impuesto*, imposta, imposte, btw, b t w,
    omzetbelasting, imposto*, podatek, podatku, moms, mva, alv, dph, 消費税, ptu
""")
CHARGE = Words("""
    shipping, postage, p p, s h, delivery, handling, packing, packaging, freight, carriage, fee, fees, tip, gratuity,
    surcharge, service charge, insurance, gift wrap, rounding, interest, duty, versand*, porto, verpackung*, fracht*,
    lieferkosten, *gebühr, *gebühren, zuschl*, trinkgeld, rundung, pfand, livraison, frais, port, expédition, éco*,
    envío, gastos, portes, propina, spedizione, spese, bollo, verzend*, bezorg*, transportkosten, servicekosten,
    administratiekosten, *versand, toeslag, frete, dostawa, wysyłka, przesyłka, frakt, fragt, avgift, gebyr, toimitus*,
    booking charge, *pauschale, *abgabe, kurtaxe, tasas, recargo*, suplemento, commissione, commissioni, comisión,
    *avgift, *gebyr, *avrundning, afronding, arrondi, redondeo, arrotondamento
""")
DISCOUNT = Words("""
    discount*, promotion*, promo, coupon*, voucher*, gift card*, gift certificate*, credit applied, store credit,
    rebate, withholding, rabatt*, *rabatt, nachlass, *gutschein*, abschl*, remise*, réduction*, descuento*, dto, irpf,
    retención, sconto, ritenuta, korting*, desconto, rabat, alennus, *nachlass, *korting, ermäßigung, bon d achat,
    code promo, cupón, buono, abbuono, cupom, cupão, zniżka, upust
""")
PREPAID = Words("""
    deposit, prepaid, prepayment, advance, already paid, paid to date, anzahlung*, bereits, vorauszahlung*, acompte*,
    déjà, anticipo, acconto, aanbetaling, reeds, zaliczka, so far, bisher, bislang, à ce jour,
    hasta la fecha, finora, tot nu toe, záloha
""")
IRRELEVANT = Words("""
    save, saved, saving*, rrp, msrp, list price, regular price, worth, up to, orders over, starting at, as low as,
    previous, prior, last bill, last payment, last month, opening, brought forward, carried forward, minimum, limit,
    available, remaining credit, points, rewards, cashback, weight, quantity, qty, hours, miles, unit price, per,
    change, tendered, exchange rate, capital, next, year to date, ytd, budget, if paid, if you, gespart, sparen,
    ersparnis, uvp, statt, skonto*, übertrag, alter, vorherig*, gewicht, menge, einzelpreis, gegeben, rückgeld,
    *kapital, mindest*, nächste*, économi*, précédent*, ancien, poids, unitaire, escompte, indemnité, pénalité*, rendu,
    prochain*, ahorr*, anterior, unitario, próxim*, risparmi*, precedente, capitale, prossim*, bespaar*, vorig*,
    volgende, stukprijs, kapitał*, minimaal, te late, late payment, recouvrement, last year, page total, seitensumme,
    original, ursprüngliche*, each time, contract value, gift aid, tax relief, tax deductible, réduction d impôt,
    réduction fiscale, coût réel, steuerersparnis, desgravación, detrazione, belastingvoordeel, sum insured, deductible,
    deckungssumme, versicherungssumme, selbstbeteiligung, franchise, franquicia, massimale, eigen risico, excess,
    föregående, forrige, poprzedni*, edellinen, security deposit, kaution, dépôt de garantie, fianza, cauzion*,
    waarborg*, caução, kaucja, after due date, after the due date, nach fälligkeit, après échéance,
    después del vencimiento, dopo la scadenza, na vervaldatum, limited to, approximate total, approx total,
    for information, for reference, zur information, à titre indicatif, a título informativo, a titolo indicativo,
    ter informatie, maximum, maximal*, höchst*, plafond, máximo, massimo
""")
INCLUDING = Words("""
    incl, inc, including, inclusive, included, with, after, inkl, inklusive, einschl*, mit, compris*, inclus*, avec,
    incluido*, con, inclusief, met, com, z, med, vč, včetně
""")
EXCLUDING = Words("""
    excl, ex, exc, excluding, exclusive, before, without, net of, exkl, exklusive, ohne, vor, hors, avant, sin, antes,
    excluido*, senza, escl, esclus*, excluded, exclusief, zonder, sem, bez, ekskl, eks, utan, uden
""")
PLUS = Words("plus, zzgl, zuzüglich, más, più")
OF_WHICH = Words("""
    includes, of which, enthalten*, enthält, davon, darin, dont, incluye, di cui, waarvan, w tym, varav, heraf
""")
LINKING = Words("for, of, is, was, über, von, de, por, di, van")
NOT_MONEY = Words("kg, g, lb, lbs, oz, km, mi, gb, mb, kwh, h, hrs, hours, std, min, pcs, stk, l, m, m2, m3, points")
WHOLE = Words("""
    grand total, order total, invoice total, total for this, total of this, ttc, tvac, bruttosumme, celkem s dph
""")
WITH_TAX = Words("inclusive amount, inclusive total")
WITHOUT_TAX = Words("exclusive amount, exclusive total")
NET_TO_PAY = Words("""
    net à payer, net à régler, net payable, net amount payable, net amount due, netto a pagare, neto a pagar
""")
CARRIED = Words("""
    previous balance, prior balance, balance forward, brought forward, arrears, past due, alter saldo, saldovortrag,
    solde précédent, solde antérieur, saldo anterior, saldo precedente, vorig saldo, last bill, previous bill,
    last invoice, previous invoice, last statement, letzte rechnung, vorherige rechnung, facture précédente,
    dernière facture, factura anterior, bolletta precedente, fattura precedente, vorige factuur, fatura anterior,
    föregående faktura
""")
PURCHASE = Words("order, purchase, bestellung, commande, pedido, ordine, bestelling")
RATE = Words("per, a month, a year, month, mo, year, each, off, or more, pro, par, por, al mese")
THRESHOLD = Words("""
    from, over, above, up to, ab, bis, über, dès, à partir de, desde, hasta, da, oltre, fino a, vanaf, boven, tot,
    acima de, od, powyżej, från, fra
""")
CARDS = Words("""
    visa, mastercard, master card, amex, american express, maestro, debit card, credit card, apple pay, google pay,
    kreditkarte, ec karte, girocard, kartenzahlung, bankomat, carte bancaire, carte bleue, cb, tarjeta de crédito,
    tarjeta de débito, carta di credito, bancomat, creditcard, pinnen, bancontact, multibanco, mb way,
    cartão de crédito, blik, dankort, mobilepay, swish, vipps, bankaxept, twint, kortköp, pankkikortti
""")
