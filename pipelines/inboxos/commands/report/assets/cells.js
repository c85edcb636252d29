// Cells as elements. Text only ever goes in through `append`, so nothing from a mail is parsed as HTML.

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const NUMBER = /^-?\d+(\.\d+)?$/;
const ADDED_TYPES = { Status: "status", Why: "text", Charges: "count", Total: "amount", Latest: "date" };

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const byId = (id) => document.getElementById(id);
const heading = (name) => (name === "_module" ? "Module" : name.replaceAll("_", " "));
const counted = (count, word) => `${count.toLocaleString("en")} ${word}${count === 1 ? "" : "s"}`;

// On the digits themselves: a float would round a long amount.
function figure(text) {
  if (!NUMBER.test(text) || text.length > 60) return text;
  const [whole, fraction] = text.split(".");
  return whole.replace(/\B(?=(\d{3})+$)/g, ",").replace("-", "−") + (fraction ? `.${fraction}` : "");
}

function day(text) {
  const [, year, month, date] = /^(\d{4})-(0[1-9]|1[0-2])-(\d\d)(T[\d:]+Z)?$/.exec(text) ?? [];
  return year ? `${Number(date)} ${MONTHS[month - 1]} ${year}` : text;
}

// A link shows the host that it really leads to.
function link(text, short) {
  if (!/^https?:\/\/\S+$/i.test(text) || !URL.canParse(text)) return html("span", { class: "line" }, text);
  const url = new URL(text);
  const attributes = { class: "line", href: url.href, target: "_blank", rel: "noopener noreferrer" };
  return html("a", attributes, short ? url.host : url.host + url.pathname);
}

function typeOf(row, name) {
  if (name === "Documents") return "links";
  return row._types[name] ?? (Object.hasOwn(ADDED_TYPES, name) ? ADDED_TYPES[name] : "line");
}

function cell(row, name, short) {
  const value = row[name];
  if (!value) return "";
  if (value === true) return "Yes";
  switch (typeOf(row, name)) {
    case "amount":
      return [figure(value), " ", html("small", {}, typeof row.Currency === "string" && row.Currency)];
    case "date":
    case "time":
      return day(value);
    case "code":
      return html("code", {}, value);
    case "link":
    case "links":
      return value.split("\n").map((each) => link(each.trim(), short));
    case "status":
      return html("span", { class: `pill ${row._tone ?? ""}` }, value);
    default:
      return value;
  }
}

function openRow(row) {
  const dialog = document.querySelector("dialog");
  const names = Object.keys(row._types).filter((name) => row[name] && name !== "Subject" && name !== "Key");
  dialog.replaceChildren(
    html("button", { class: "plain", click: () => dialog.close() }, "Close"),
    html("h2", { id: "row-title" }, row.Subject || "No subject"),
    html("dl", {}, names.flatMap((name) => [html("dt", {}, heading(name)), html("dd", {}, cell(row, name, false))])),
  );
  // A key that a person typed over must not become a command to paste.
  const [, key] = /^([0-9a-f]{32})-\d+$/.exec(row.Key) ?? [];
  if (key) dialog.append(html("p", { class: "note" }, "The whole mail: ", html("code", {}, `inboxos show ${key}`)));
  dialog.showModal();
}

// Buttons of which one is pressed.
function choices(parent, options, chosen, choose, label = (option) => option) {
  const buttons = options.map((option) => {
    const click = () => {
      buttons.forEach((button, place) => button.setAttribute("aria-pressed", options[place] === option));
      choose(option);
    };
    return html("button", { "aria-pressed": option === chosen, click }, label(option));
  });
  parent.replaceChildren(...buttons);
}
