// The verdict on a position, a law with its proof, and a misère quotient.

import { classes, grouped, html, quiet } from "./dom.js";

const LONGEST_OPEN = 240;

const badge = (certainty) => html("span", { class: `badge ${certainty}` }, certainty);
const folded = (summary, ...inside) => html("details", {}, html("summary", {}, summary), inside);
// A word such as ab^2, with its powers raised.
const raised = (word) => word.split(/\^(\d+)/).map((piece, n) => (n % 2 ? html("sup", {}, piece) : piece));

export function drawAnalysis({ verdict, value, certainty, outcome, drawn, hints, more, count, explanation }) {
  let heading = `${drawn ? "Moves that keep the draw" : "Winning moves"}:`;
  if (!hints.length) heading = outcome === "P" ? "Every move loses." : "No such move was found.";
  const rest = count ? `These are the first ${hints.length} of ${grouped(count)}.` : "There may be others.";
  return [
    html("p", {}, html("strong", {}, `${verdict}. `), value !== null && `Nim-sum ${value}. `, "This is ", badge(certainty), "."),
    html("p", {}, heading),
    hints.length > 0 && [html("ul", {}, hints.map((move) => html("li", {}, move))), more && quiet(rest)],
    html("h3", {}, "Why"),
    explanation.split("\n\n").map((text) =>
      text.startsWith("  ") ? html("pre", {}, text) : text.split("\n").map((line) => html("p", {}, line))),
  ];
}

// Where only the outcomes have a law, its lines follow those about the values, but are shown first.
export function drawLaw({ lines, adding, certainty, proof = [] }) {
  const start = lines.indexOf("") + 1, [statement, ...details] = lines.slice(start);
  return [
    adding && html("p", {}, adding),
    html("p", {}, certainty && [badge(certainty), " "], statement),
    details.map((line) => quiet(line)),
    proof.length > 0 && html("details", { open: true },
      html("summary", {}, "The proof in words"), html("ol", {}, proof.map((sentence) => html("li", {}, sentence)))),
    start > 0 && folded(lines[0], lines.slice(1, start - 1).map((line) => quiet(line))),
  ];
}

export function drawQuotient(quotient) {
  if (quotient.none) return quiet(quotient.none);
  const { order, presentation, elements, P, table, ofHeaps, parts, pretending, total, preperiod, period } = quotient;
  const element = (x) => (x === null ? "–" : raised(elements[x]));
  const cell = (x) => html("td", { class: classes({ losing: P.includes(x) }) }, element(x));
  const algebra = [
    html("p", {}, "Q = ", raised(presentation.replace(/^<(.*)>$/, "⟨$1⟩"))),
    html("p", {}, "P = {", P.map((x, n) => [n > 0 && ", ", element(x)]), "}"),
  ];
  let reach = `It holds for every sum of ${ofHeaps ? `heaps up to ${grouped(total - 1)}` : "these positions"}.`;
  if (period) reach = `It holds for every sum: from heap ${preperiod} the classes repeat every ${period}.`;
  const members = html("dl", { class: "classes" }, parts.map((part, n) => html("div", {},
    html("dt", {}, part), html("dd", { class: classes({ losing: P.includes(pretending[n]) }) }, element(pretending[n])))));
  return [
    html("p", {}, badge("proved"), ` Order ${grouped(order)}, with ${grouped(P.length)} losing ${P.length === 1 ? "class" : "classes"}. ${reach}`),
    !quotient.complete && quiet("The search stopped there. The whole game's quotient may be larger, or infinite."),
    quiet("To judge a sum, multiply the classes of its components. The player to move loses exactly when the product is in P."),
    presentation.length > LONGEST_OPEN ? folded("Generators, relations and P", algebra) : algebra,
    ofHeaps ? [html("h3", {}, "The class of each heap"), members] : folded("The class of each position", members),
    total > parts.length && quiet(`Only the first ${parts.length} of ${grouped(total)} classes are listed.`),
    table && folded("The multiplication table", html("div", { class: "scrolls", tabindex: 0 }, html("table", {},
      html("tr", {}, html("td", {}, "×"), table.map((_, x) => html("th", { scope: "col" }, element(x)))),
      table.map((row, x) => html("tr", {}, html("th", { scope: "row" }, element(x)), row.map(cell)))))),
  ];
}
