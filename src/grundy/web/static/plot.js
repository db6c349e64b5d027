// The plot of a table, drawn at the width that it is shown at.

import { svg } from "./dom.js";

const CHARACTER = 7.5, NARROWEST = 240; // pixels
const LEVELS = { P: 0, N: 1, D: 2 };

const label = (text, x, y, anchor, more = {}) => svg("text", { x, y, "text-anchor": anchor, ...more }, text);
const drawMark = (x, y, size) => svg("path", { class: "drawn", d: `M${x},${y - size} l${size},${size} l${-size},${size} l${-size},${-size} z` });

export function drawPlot(table, width) {
  if (table.named) return null;
  const heights = table.cells.map((cell) => (table.of === "outcomes" ? LEVELS[cell] : Number(cell)));
  const top = Math.max(1, ...heights.filter(Number.isFinite));
  return (table.axes.length > 1 ? heatMap : dots)(table, heights, top, Math.max(width, NARROWEST));
}

// The places along a side that get a number, far enough apart to be read.
function ticks(side, size, room) {
  const step = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000].find((cells) => cells * size >= room) ?? side.length;
  return side.map((text, n) => [text, (n + 0.5) * size]).filter((_, n) => n % step === 0);
}

function heatMap({ of, axes: [down, across], coordinates, cells, losing }, heights, top, width) {
  const left = 26 + CHARACTER * down.at(-1).length, above = 38;
  const size = Math.min(24, (width - left - 12) / across.length, 280 / down.length);
  const [first, second] = coordinates ?? ["first number", "second number"];
  const [wide, high] = [across.length * size, down.length * size];
  const squares = heights.map((value, n) => {
    const x = left + (n % across.length) * size, y = above + Math.floor(n / across.length) * size;
    if (losing[n]) return svg("circle", { class: "losing", cx: x + size / 2, cy: y + size / 2, r: size * 0.42 });
    if (cells[n] === "D") return drawMark(x + size / 2, y + size / 2, size * 0.4);
    return value >= 0 && svg("rect", { class: "winning", x, y, width: size, height: size, opacity: of === "outcomes" ? 0.3 : 0.1 + (0.8 * value) / top });
  });
  const key = `A dot is a P-position.${of === "outcomes" ? "" : ` The deepest blue is ${top}.`}`;
  return svg("svg", { viewBox: `0 0 ${width} ${above + high + 24}`, role: "img", "aria-label": `Heat map of the table. ${key}` },
    squares,
    label(second, Math.max(left + wide / 2, 60), 13, "middle"),
    label(first, 0, 0, "middle", { transform: `translate(12 ${Math.max(above + high / 2, 44)}) rotate(-90)` }),
    ticks(across, size, 8 + CHARACTER * across.at(-1).length).map(([text, x]) => label(text, left + x, above - 6, "middle", { class: "across" })),
    ticks(down, size, 20).map(([text, y]) => label(text, left - 5, above + y + 4, "end", { class: "down" })),
    label(key, 0, above + high + 18, "start"));
}

function dots({ of, axes: [heaps], cells, losing, preperiod, period }, heights, top, width) {
  const first = Number(heaps[0]), last = Math.max(1, heaps.length - 1);
  const left = 10 + CHARACTER * String(top).length, right = width - 8, floor = of === "outcomes" ? 64 : 140;
  const x = (n) => left + 6 + ((right - left - 6) * n) / last, y = (value) => floor - ((floor - 20) * value) / top;
  const radius = Math.min(3.5, Math.max(1.2, width / 2 / last));
  const marks = [];
  if (period && Number.isSafeInteger(first)) {
    const start = Math.min(preperiod - first, last);
    if (start > 0) marks.push(svg("rect", { class: "early", x: x(0), y: 10, width: x(start) - x(0), height: floor - 2 }));
    for (let n = preperiod - first; n >= 0 && n <= last && last / period <= 40; n += period) {
      marks.push(svg("line", { class: "lap", x1: x(n), x2: x(n), y1: 10, y2: floor + 8 }));
    }
  }
  function mark(value, n) {
    if (cells[n] === "D") return drawMark(x(n), of === "outcomes" ? y(value) : 8, radius + 1);
    if (!Number.isFinite(value)) return null;
    if (!losing[n]) return svg("circle", { class: "winning", cx: x(n), cy: y(value), r: radius });
    return svg("rect", { class: "losing", x: x(n) - radius, y: y(value) - radius, width: 2 * radius, height: 2 * radius });
  }
  const levels = of === "outcomes" ? Object.entries(LEVELS).slice(0, top + 1) : [["0", 0], [String(top), top]];
  if (of !== "outcomes" && cells.includes("D")) marks.push(label("D", left - 4, 11, "end"));
  const note = period ? `${preperiod ? `preperiod ${preperiod} shaded, ` : ""}period ${period}` : "heap size";
  return svg("svg", { viewBox: `0 0 ${width} ${floor + 32}`, role: "img", "aria-label": `Plot of the ${of} against heap size` },
    marks,
    svg("line", { class: "axis", x1: left, x2: right, y1: floor + 8, y2: floor + 8 }),
    levels.map(([text, value]) => label(text, left - 4, y(value) + 4, "end")),
    label(heaps[0], x(0), floor + 26, "start"), label(heaps.at(-1), right, floor + 26, "end"),
    heaps.at(-1).length < 8 && label(note, (left + right) / 2, floor + 26, "middle"),
    heights.map(mark));
}
