
// Bar charts, drawn at their real width so that labels stay legible. Floats place the bars; labels are exact.

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const LETTER = 7.4; // A generous width for one character of a label.

// The stretches of a bar, as [class, from, to]. Flagged money follows the rest, or lies over it if it is a refund.
function stretches(sum) {
  const total = Number(sum.total);
  const sure = total - Number(sum.flagged);
  return [["sure", 0, sure], ["flagged", sure, total]]
    .filter(([, from, to]) => from !== to)
    .map(([kind, from, to]) => [kind, Math.min(from, to), Math.max(from, to)]);
}

function extent(sums) {
  const ends = sums.flatMap(stretches).flatMap(([, from, to]) => [from, to]);
  const [low, high] = [Math.min(0, ...ends), Math.max(0, ...ends)];
  return [low, high === low ? 1 : high];
}

function bar(sum, currency, choose, shapes) {
  const flagged = Number(sum.flagged) ? `, of which ${figure(sum.flagged)} needs review` : "";
  const label = `${sum.label}: ${figure(sum.total)} ${currency}${flagged}`;
  if (!sum.rows.length) return svg("g", {}, shapes);
  const keydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    choose(sum);
  };
  const attributes = { role: "button", tabindex: 0, "aria-label": label, click: () => choose(sum), keydown };
  return svg("g", { ...attributes, class: sum.is_rest ? "rest" : "" }, svg("title", {}, label), shapes);
}

function columnChart(width, sums, currency, choose) {
  const [height, top, bottom, left] = [210, 20, 172, 40];
  const [low, high] = extent(sums);
  const y = (value) => bottom - ((value - low) / (high - low)) * (bottom - top);
  const power = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = power * [1, 2, 5, 10].find((times) => (high - low) / (power * times) <= 4.5);
  const grid = [];
  for (let tick = Math.ceil(low / step) || 0; tick * step <= high; tick++) {
    const at = y(tick * step);
    grid.push(svg("line", { x1: left, x2: width, y1: at, y2: at, class: tick ? "" : "zero" }));
    grid.push(svg("text", { x: left - 8, y: at + 4, class: "axis end" }, compact.format(tick * step)));
  }
  const slot = (width - left) / sums.length;
  const thickness = Math.min(slot * 0.64, 52);
  const every = Math.ceil(34 / slot);
  let lastYear;
  const bars = sums.map((sum, place) => {
    const x = left + slot * (place + 0.5);
    const parts = stretches(sum);
    const shapes = [svg("rect", { class: "target", x: x - slot / 2, y: 1, width: slot, height: height - 2, rx: 6 })];
    for (const [kind, from, to] of parts) {
      const size = { width: thickness, height: Math.max(y(from) - y(to), 1) };
      shapes.push(svg("rect", { class: kind, x: x - thickness / 2, y: y(to), rx: 2, ...size }));
    }
    const exact = figure(sum.total);
    const value = [exact, compact.format(sum.total)].find((text) => text.length * LETTER <= slot + 4);
    const peak = y(Math.max(0, ...parts.map(([, , to]) => to)));
    if (value && sum.rows.length) shapes.push(svg("text", { x, y: peak - 6, class: "value middle" }, value));
    if (place % every === 0) {
      const [name, year] = sum.label.split(" ");
      shapes.push(svg("text", { x, y: bottom + 17, class: "axis middle" }, name));
      if (year !== lastYear) shapes.push(svg("text", { x, y: bottom + 32, class: "axis middle" }, year));
      lastYear = year;
    }
    return bar(sum, currency, choose, shapes);
  });
  return svg("svg", { width, height, role: "group" }, svg("g", { "aria-hidden": true }, grid), bars);
}

function barChart(width, sums, currency, choose) {
  const pitch = 28;
  const [low, high] = extent(sums);
  const left = Math.min(width * 0.42, 190);
  const right = width - 14 - LETTER * Math.max(...sums.map((sum) => figure(sum.total).length));
  const x = (value) => left + ((value - low) / (high - low)) * Math.max(right - left, 10);
  const room = Math.floor((left - 8) / LETTER);
  const bars = sums.map((sum, place) => {
    const y = place * pitch;
    const letters = [...sum.label];
    const name = letters.length > room ? `${letters.slice(0, room - 1).join("")}…` : sum.label;
    return bar(sum, currency, choose, [
      svg("rect", { class: "target", x: 0, y, width, height: pitch, rx: 6 }),
      svg("text", { x: 0, y: y + 18 }, name),
      ...stretches(sum).map(([kind, from, to]) =>
        svg("rect", { class: kind, x: x(from), y: y + 8, width: Math.max(x(to) - x(from), 1), height: 12, rx: 2 }),
      ),
      svg("text", { x: width, y: y + 18, class: "end" }, figure(sum.total)),
    ]);
  });
  return svg("svg", { width, height: sums.length * pitch, role: "group" }, bars);
}
