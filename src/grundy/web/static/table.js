// A game's table, and its plot. P-positions differ by shape and weight as well as by colour.

import { html, svg } from "./dom.js";

const isLosing = (cell) => cell === "0" || cell === "P";
const height = (cell) => ({ P: 0, N: 1, D: 2 })[cell] ?? Number(cell);

export function drawTable({ of, named, axes, cells, period }) {
  const [down, across] = axes;
  const usual = window.innerWidth < 500 ? 10 : 15;
  const folded = period && period <= 40 ? period * Math.max(1, Math.floor(usual / period)) : 10;
  const wrap = named ? 1 : across?.length ?? folded;
  const heads = named ? [] : across ?? Array.from({ length: wrap }, (_, n) => `+${n}`);
  const rows = [];
  for (let start = 0; start < cells.length; start += wrap) {
    rows.push(html("tr", {},
      html("th", { scope: "row" }, down[across ? start / wrap : start]),
      cells.slice(start, start + wrap).map((cell) =>
        html("td", { class: isLosing(cell) && "losing" }, cell))));
  }
  const caption = of === "values" ? "Grundy values. A boxed 0 is a P-position." : "Outcomes.";
  const gaps = cells.includes("?") ? " A ? is out of quick reach; grundy table goes further." : "";
  return html("table", {}, html("caption", {}, caption + gaps),
    html("tr", {}, html("td"), heads.map((head) => html("th", { scope: "col" }, head))), rows);
}

export function drawPlot(table) {
  if (table.named) return "";
  const heights = table.cells.map(height);
  const top = Math.max(1, ...heights.filter(Number.isFinite));
  return (table.axes.length > 1 ? heatMap : dots)(table, heights, top);
}

function heatMap({ axes: [down, across] }, heights, top) {
  const size = 300 / Math.max(down.length, across.length);
  const cells = heights.map((value, n) => {
    const x = (n % across.length) * size, y = Math.floor(n / across.length) * size;
    if (value === 0) return svg("circle", { class: "losing", cx: x + size / 2, cy: y + size / 2, r: size * 0.42 });
    return value > 0 && svg("rect", { class: "winning", x, y, width: size, height: size, opacity: 0.1 + (0.8 * value) / top });
  });
  return svg("svg", {
    viewBox: `0 0 ${across.length * size} ${down.length * size}`, role: "img",
    "aria-label": "Heat map of the table, with a dot on each P-position",
  }, cells);
}

function dots({ of, axes: [heaps], preperiod, period }, heights, top) {
  const first = Number(heaps[0]), last = Math.max(1, heaps.length - 1);
  const left = 14 + 8 * String(top).length, right = 550;
  const x = (n) => left + 6 + ((right - left - 6) * n) / last, y = (value) => 150 - (130 * value) / top;
  const radius = Math.min(3.5, Math.max(1.2, 280 / last));
  const marks = [];
  if (period) {
    const start = Math.min(preperiod - first, last);
    if (start > 0) marks.push(svg("rect", { class: "early", x: x(0), y: 10, width: x(start) - x(0), height: 148 }));
    for (let n = preperiod - first; n >= 0 && n <= last && last / period <= 40; n += period) {
      marks.push(svg("line", { class: "lap", x1: x(n), x2: x(n), y1: 10, y2: 158 }));
    }
  }
  const label = (text, at, level, anchor) => svg("text", { x: at, y: level, "text-anchor": anchor }, text);
  const levels = of === "values" ? ["0", String(top)] : ["P", "PND"[top]];
  const note = period ? `${preperiod ? `preperiod ${preperiod} shaded, ` : ""}period ${period}` : "heap size";
  return svg("svg", { viewBox: "0 0 560 182", role: "img", "aria-label": `Plot of the ${of} against heap size` },
    marks,
    svg("line", { class: "axis", x1: left, x2: right, y1: 158, y2: 158 }),
    label(levels[0], left - 4, 154, "end"), label(levels[1], left - 4, 24, "end"),
    label(heaps[0], x(0), 176, "start"), label(heaps.at(-1), right, 176, "end"),
    label(note, (left + right) / 2, 176, "middle"),
    heights.map((value, n) => value === 0
      ? svg("rect", { class: "losing", x: x(n) - radius, y: y(0) - radius, width: 2 * radius, height: 2 * radius })
      : value > 0 && svg("circle", { class: "winning", cx: x(n), cy: y(value), r: radius })));
}
