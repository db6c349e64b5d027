// A game's table. P-positions differ by shape and weight as well as by colour.

import { classes, grouped, html, quiet, upTo, waiting } from "./dom.js";

// In pixels, as the style sheet has them.
const CHARACTER = 8.4, PADDING = 8, NARROWEST = 24, SCROLL_BAR = 18;
const CAPTIONS = {
  values: "Grundy values. A boxed 0 is a P-position.",
  outcomes: "Outcomes. At P the player to move loses, and at N wins.",
  remoteness: "Remoteness: the moves left, if the winner hurries. P-positions are boxed.",
  suspense: "Suspense: the moves left, if the winner delays. P-positions are boxed.",
  "foreclosed values": "Foreclosed values: Grundy values, with the moves that decide the game left out. P-positions are boxed.",
};
const MARKS = {
  D: "D is a draw.",
  "!": "A ! can be ended at once.",
  "–": "A – is not a position.",
  "?": "A ? is out of quick reach.",
};

// The cells of a row: whole periods if they fit, or else an exact part of one, so that laps line up.
function rowLength(period, room) {
  const usual = Math.min(room, 15);
  if (period && period <= room) return period * Math.max(1, Math.floor(usual / period));
  const part = period && upTo(room + 1).findLast((length) => period % length === 0);
  return part >= 5 ? part : room >= 10 ? 10 : Math.min(room, 5);
}

export function drawTable({ of, named, axes, cells, losing, total, preperiod, period }, width, unfinished) {
  const [down, across] = axes;
  const widest = (texts) => Math.max(NARROWEST, PADDING + CHARACTER * Math.max(...texts.map((text) => text.length)));
  const room = Math.max(1, Math.floor((width - SCROLL_BAR - widest(down)) / widest(cells)));
  const wrap = named ? 1 : across?.length ?? rowLength(period, room);
  const heads = named ? [] : across ?? upTo(wrap).map((n) => n < 10 ? `+${n}` : String(n));
  const startsLap = (n) => period > wrap && !across && BigInt(down[n]) >= preperiod && (BigInt(down[n]) - BigInt(preperiod)) % BigInt(period) === 0n;
  const text = (cell) => (unfinished && cell === "?" ? "…" : cell);
  const rows = upTo(Math.ceil(cells.length / wrap)).map((row) => html("tr", {},
    html("th", { scope: "row" }, down[across ? row : row * wrap]),
    cells.slice(row * wrap, (row + 1) * wrap).map((cell, column) => html("td", {
      class: classes({ losing: losing[row * wrap + column], drawn: cell === "D", lap: startsLap(row * wrap + column) }),
    }, text(cell)))));
  const said = Object.keys(MARKS).filter((mark) => cells.map(text).includes(mark)).map((mark) => MARKS[mark]);
  if (of === "values" && cells.includes("N")) said.push("N is a win with no finite value.");
  if (cells.some((_, n) => startsLap(n))) said.push("A bar starts each period.");
  if (total > cells.length) said.push(`Only the first ${grouped(cells.length)} of ${grouped(total)} vertices are shown.`);
  return html("div", { class: "tabulation" },
    quiet([CAPTIONS[of], ...said, ""].join(" "), unfinished && waiting("Working on the rest…")),
    html("table", {}, heads.length > 0 && html("tr", {}, html("td"), heads.map((head) => html("th", { scope: "col" }, head))), rows));
}
