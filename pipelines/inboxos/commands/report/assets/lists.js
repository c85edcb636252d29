
// A table that sorts and filters any number of rows, and has one page of them in the document.

const PAGE = matchMedia("(max-width: 40rem)").matches ? 5 : 10;
const FEWEST_TO_FILTER = 4;
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const isNumeric = (type) => type === "amount" || type === "count";

function searchable(row) {
  const texts = [];
  for (const name in row) {
    if (typeof row[name] === "string" && (name[0] !== "_" || name === "_module")) texts.push(row[name]);
  }
  for (const name in row._types) {
    if (row[name] && row._types[name] === "amount") texts.push(figure(row[name]));
    if (row[name] && (row._types[name] === "date" || row._types[name] === "time")) texts.push(day(row[name]));
  }
  return folded(texts.join("\n"));
}

// Empty cells, and words where a number belongs, come last in either direction.
function sorted(rows, name, direction) {
  const type = rows.length ? typeOf(rows[0], name) : "line";
  const known = [];
  const unknown = [];
  for (const row of rows) (row[name] && (!isNumeric(type) || NUMBER.test(row[name])) ? known : unknown).push(row);
  const plain = (a, b) => (a < b ? -1 : Number(a > b));
  const compare = isNumeric(type) || type === "date" || type === "time" ? plain : collator.compare;
  const keyed = known.map((row) => [isNumeric(type) ? Number(row[name]) : row[name], row]);
  keyed.sort((a, b) => direction * compare(a[0], b[0]));
  return keyed.map(([, row]) => row).concat(unknown);
}

function line(row, columns) {
  const cells = columns.map((name, place) => {
    const type = typeOf(row, name);
    const content = html("div", {}, cell(row, name, true));
    if (place) return html("td", { class: isNumeric(type) ? "number" : type, "data-label": heading(name) }, content);
    const title = html("div", {}, row[name] === true ? "Yes" : row[name] || row.Subject || "No subject");
    const flag = row.Needs_Review && !columns.includes("Review_Reason") && html("span", { class: "pill soon" }, "Review");
    return html("td", {}, html("button", { class: "open", click: () => openRow(row) }, title), flag);
  });
  return html("tr", {}, cells);
}

function list(parent, title, columns, rows) {
  let [ordered, shown, start] = [rows, rows, 0];
  const texts = new Map();
  const textOf = (row) => texts.get(row) ?? texts.set(row, searchable(row)).get(row);
  const body = html("tbody");
  const place = html("span", { class: "note", role: "status" });
  const input = html("input", { type: "search", placeholder: "Filter", "aria-label": `Filter ${title}`, input: filter });
  const back = html("button", { class: "plain", click: () => turn(start - PAGE) }, "Previous");
  const on = html("button", { class: "plain", click: () => turn(start + PAGE) }, "Next");
  const heads = columns.map((name) => {
    const button = html("button", { click: () => sort(head, name) }, heading(name));
    const head = html("th", { scope: "col", class: isNumeric(typeOf(rows[0], name)) ? "number" : "" }, button);
    return head;
  });

  function sort(head, name) {
    const descending = head.getAttribute("aria-sort") === "ascending";
    heads.forEach((each) => each.removeAttribute("aria-sort"));
    head.setAttribute("aria-sort", descending ? "descending" : "ascending");
    ordered = sorted(rows, name, descending ? -1 : 1);
    filter();
  }

  function filter() {
    const words = folded(input.value).split(/\s+/).filter(Boolean);
    shown = ordered.filter((row) => words.every((word) => textOf(row).includes(word)));
    turn(0);
  }

  function turn(to) {
    if (to < 0 || (to && to >= shown.length)) return;
    start = to;
    const page = shown.slice(start, start + PAGE);
    body.replaceChildren(...page.map((row) => line(row, columns)));
    const range = shown.length > PAGE ? `${figure(`${start + 1}`)}–${figure(`${start + page.length}`)} of ` : "";
    place.textContent = shown.length ? range + counted(shown.length, "row") : "Nothing matches";
    back.hidden = on.hidden = shown.length <= PAGE;
    // Not `disabled`, which would drop the keyboard's focus on the last page.
    back.setAttribute("aria-disabled", start === 0);
    on.setAttribute("aria-disabled", start + PAGE >= shown.length);
  }

  const table = html("table", { "aria-label": title }, html("thead", {}, html("tr", {}, heads)), body);
  const toolbar = html("div", { class: "toolbar" }, input, html("div", { class: "pager" }, place, back, on));
  toolbar.hidden = rows.length < FEWEST_TO_FILTER;
  parent.replaceChildren(toolbar, html("div", { class: "scroll" }, table));
  turn(0);
}
