
// Fills the page from its data.

const data = JSON.parse(byId("data").textContent);
const SPENDING_COLUMNS = ["Counterparty", "Date", "Kind", "Category", "Reference", "Amount", "Spend"];
const NARROWEST = 240; // A window has no width at all for a moment, while it is being laid out.
const MOST_COLUMNS = 6; // The rest are shown when a row is opened.

for (const sheet of data.sheets) {
  const names = Object.keys(sheet.types);
  const types = Object.assign(Object.create(null), sheet.types);
  sheet.rows = sheet.rows.map((cells) => {
    const row = { _module: sheet.name, _types: types };
    names.forEach((name, place) => (row[name] = cells[place]));
    return row;
  });
}
const rows = data.sheets.flatMap((sheet) => sheet.rows);

function columnsOf(types) {
  if ("Spend" in types && "Counterparty" in types) return SPENDING_COLUMNS.filter((name) => name in types);
  const names = Object.keys(types);
  const own = names.slice(names.indexOf("Received") + 1, names.indexOf("Needs_Review"));
  const brief = own.filter((name) => !["text", "links"].includes(types[name])).slice(0, MOST_COLUMNS - 1);
  return [...(types[brief[0]] === "line" ? [] : ["Subject"]), ...brief, "Received"];
}

const newestFirst = (some) => sorted(some, "Received", -1);

function showSheet(sheet) {
  if (sheet?.rows.length) list(byId("sheet"), `${sheet.name} rows`, columnsOf(sheet.types), newestFirst(sheet.rows));
  else byId("sheet").replaceChildren(html("p", { class: "empty" }, "There are no rows here yet."));
}

function showSpending() {
  const byCurrency = new Map(data.spending);
  let year = data.year;
  let [currency] = data.spending.find(([, years]) => year in years);
  let drawnWidth;

  function showRows(sum) {
    const title = `${sum.label}: ${figure(sum.total)} ${currency}`;
    const [head, table] = [html("h3", { tabindex: -1 }, title), html("div")];
    const behind = sum.rows.map((number) => rows[number]);
    list(table, title, columnsOf(behind[0]._types), newestFirst(behind));
    byId("behind").replaceChildren(head, table);
    byId("behind").hidden = false;
    head.focus({ preventScroll: true });
    byId("behind").scrollIntoView({ block: "nearest" });
  }

  function draw() {
    const view = byCurrency.get(currency)[year];
    drawnWidth = byId("spending").clientWidth;
    document.querySelector(".charts").hidden = !view;
    if (!view) return byId("total").replaceChildren(`Nothing in ${currency} in ${year}.`);
    const { total, flagged, rows: numbers } = view.whole;
    const unsure = numbers.filter((number) => rows[number].Needs_Review).length;
    const key = `of which ${figure(flagged)} in ${counted(unsure, "row")} to review`;
    byId("total").replaceChildren(
      html("span", { class: "big" }, figure(total), " ", html("small", {}, currency)),
      html("span", { class: "note" }, ` in ${counted(numbers.length, "row")} `),
      unsure ? html("span", { class: "key" }, key) : "",
    );
    byId("times").firstChild.textContent = `By ${view.step}`;
    for (const [name, chart] of Object.entries({ times: columnChart, categories: barChart, counterparties: barChart })) {
      const frame = byId(name).lastChild;
      frame.replaceChildren(chart(Math.max(frame.clientWidth, NARROWEST), view[name], currency, showRows));
    }
  }

  function choose(newCurrency, newYear) {
    [currency, year] = [newCurrency, newYear];
    byId("behind").hidden = true;
    draw();
  }

  choices(byId("currencies"), [...byCurrency.keys()], currency, (chosen) => choose(chosen, year));
  choices(byId("years"), data.years, year, (chosen) => choose(currency, chosen));
  addEventListener("resize", () => byId("spending").clientWidth !== drawnWidth && draw());
  draw();
}

for (const parent of document.querySelectorAll("[data-listing]")) {
  const { columns, entries } = data.listings[parent.dataset.listing];
  list(parent, parent.dataset.title, columns, entries.map(([number, extra]) => ({ ...rows[number], ...extra })));
}
const opening = data.sheets.find((sheet) => sheet.name === "finance") ?? data.sheets[0];
choices(byId("modules"), data.sheets, opening, showSheet, (sheet) => `${sheet.name} · ${figure(`${sheet.rows.length}`)}`);
showSheet(opening);
if (data.spending.length) showSpending();
