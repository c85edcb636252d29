"""The words that hint at a Category."""

from inboxos.extract.values.labels import Words

CATEGORIES = {
    "software": Words("""
        software, saas, cloud, hosting, webhosting, domain, server, vps, licen*, lizenz*, api, app, seats, workspace,
        logiciel, hébergement, dominio
    """),
    "telecom": Words("""
        broadband, mobile plan, phone bill, wireless, roaming, sim, fibre, fiber, dsl, adsl, telecom*, telekom*,
        mobilfunk*, festnetz, forfait, móvil, fibra, telefonia, mobiel
    """),
    "utilities": Words("""
        electricity, energy, gas, water, kwh, meter reading, sewer, strom*, wasser, stadtwerke, energie, électricité,
        gaz, eau, electricidad, luz, agua, energia, bolletta, stroom
    """),
    "housing": Words("""
        rent, landlord, tenant, mortgage, plumb*, roofing, miete, nebenkosten, loyer, alquiler, affitto, huur, czynsz
    """),
    "travel": Words("""
        flight, airline*, airways, hotel, hostel, nights, check in, room, baggage, flug, übernachtung*, zimmer, vol,
        nuit*, chambre, vuelo, habitación, volo, soggiorno, vlucht, overnachting*
    """),
    "transport": Words("""
        taxi, ride, fare, train, rail*, bus, parking, fuel, petrol, diesel, toll, fahrt, fahrkarte, bahn, benzin,
        trajet, péage, carburant, tren, gasolina, treno, parcheggio, trein, parkeren
    """),
    "food": Words("""
        restaurant*, cafe, coffee, pizza*, burger, grocer*, meal, lunch, dinner, bakery, takeaway, lebensmittel,
        bäckerei, kaffee, repas, boulangerie, comida, ristorante, boodschappen
    """),
    "office": Words("""
        office supplies, stationery, toner, printer, paper, envelopes, coworking, büro*, papier, papeterie, fournitures,
        papelería, cancelleria, kantoor*
    """),
    "services": Words("""
        consult*, hourly, legal, accounting, bookkeeping, design, translation, cleaning, repair, maintenance, labour,
        labor, beratung*, honorar*, wartung, reparatur, prestation*, conseil, asesoría, consulenza, advies,
        werkzaamheden
    """),
    "health": Words("""
        pharmacy, dental, dentist, clinic, doctor, medical, prescription, patient, gym, fitness, apotheke, *arzt*,
        pharmacie, médecin, farmacia, clínica, apotheek, tandarts
    """),
    "insurance": Words("""
        insurance, insured, *versicherung*, assurance, mutuelle, seguro*, póliza, assicurazion*, polizza, *verzekering*
    """),
    "entertainment": Words("""
        cinema, concert, theatre, theater, festival, streaming, music, movie*, game, games, museum, kino, konzert,
        spectacle, concierto, bioscoop
    """),
    "fees": Words("""
        bank fee*, overdraft, annual fee, penalty, council tax, kontoführung*, bußgeld, frais bancaires, amende, multa
    """),
    "donations": Words("donat*, charity, spende*, donación, donazione, darowizna"),
}
