// The address holds the state: game, position, steps, misere and size.

import { byId, html } from "./dom.js";
import { drawComponent, instructions } from "./pieces.js";
import { drawPlot, drawTable } from "./table.js";

const pending = {};
let state = {};
let earlier = []; // the states at your earlier turns
let games = [];
let thinking = false;

const query = (fields) =>
  new URLSearchParams(Object.entries(fields).filter(([, value]) => value)).toString();

// A newer question on a route drops the older one, which then never answers.
async function ask(route, extra = {}) {
  pending[route]?.abort();
  const { signal } = (pending[route] = new AbortController());
  try {
    const response = await fetch(`api/${route}?${query({ ...state, ...extra })}`, { signal });
    return await response.json();
  } catch {
    return signal.aborted ? new Promise(() => {}) : { error: "the server does not answer; is grundy serve running?" };
  }
}

function showError(message) {
  byId("error").textContent = message ?? "";
  byId("error").hidden = !message;
}

// Draws a reply, and returns whether the game goes on.
function showPosition(reply, news, computerMoved) {
  Object.assign(state, { position: reply.position, steps: reply.steps });
  history.replaceState(null, "", `?${query(state)}`);
  byId("position").value = state.position;
  const { components } = reply;
  const over = !components.some((component) => component.moves.length);
  const hadFocus = byId("components").contains(document.activeElement);
  byId("components").replaceChildren(...components.map((component, number) =>
    drawComponent(component, number, components.length, (move) => play({ move }))));
  byId("typed-form").hidden = !components.some((component) => component.more);
  byId("computer").disabled = over;
  byId("undo").disabled = !earlier.length;
  const moverWins = reply.wonAtOnce || !state.misere;
  const ending = moverWins === computerMoved ? "The computer wins." : "You win!";
  const next = over ? `${reply.wonAtOnce ? "" : "No move is left. "}${ending}`
    : computerMoved ? `Your move. ${instructions(components)}` : "The computer is thinking…";
  byId("status").textContent = `${news} ${next}`.trim();
  if (hadFocus) byId("status").focus({ preventScroll: true });
  if (over || computerMoved) showAnalysis();
  return !over;
}

async function play(move) {
  if (thinking) return;
  thinking = true;
  const before = { ...state };
  let news = "", goesOn = true;
  if (move) {
    const reply = await ask("position", move);
    showError(reply.error);
    news = `You played ${reply.played}.`;
    if (!reply.error) earlier.push(before);
    goesOn = !reply.error && showPosition(reply, news, false);
  }
  if (goesOn) {
    const reply = await ask("position", { computer: 1 });
    showError(reply.error);
    if (reply.error) byId("status").textContent = `${news} The computer found no move; you may move for it.`;
    else {
      if (!move) earlier.push(before);
      showPosition(reply, `${news} The computer played ${reply.played}.`, true);
    }
  }
  thinking = false;
}

async function showAnalysis() {
  const panel = byId("analysis");
  if (panel.hidden) return;
  panel.replaceChildren("Working…");
  const reply = await ask("analysis");
  if (reply.error) return panel.replaceChildren(reply.error);
  const worth = reply.value === null ? "" : `Nim-sum ${reply.value}. `;
  const heading = reply.drawn ? "Moves that keep the draw" : "Winning moves";
  panel.replaceChildren(
    html("p", {}, html("strong", {}, `${reply.verdict}. `), `${worth}This is ${reply.certainty}.`),
    html("p", {}, reply.moves.length ? `${heading}:` : "No winning move is listed."),
    html("ul", {}, reply.moves.map((move) => html("li", {}, move))),
    ...reply.explanation.split("\n\n").flatMap((text) =>
      text.startsWith("  ") ? html("pre", {}, text) : text.split("\n").map((line) => html("p", {}, line))));
}

async function showTable() {
  byId("plot").replaceChildren();
  byId("table").replaceChildren("Working…");
  const reply = await ask("table");
  byId("size-form").hidden = Boolean(reply.none || reply.named);
  if (!reply.cells) return byId("table").replaceChildren(reply.error ?? reply.none);
  byId("size").placeholder = reply.axes.map((side) => side.at(-1)).join();
  byId("plot").replaceChildren(drawPlot(reply));
  byId("table").replaceChildren(drawTable(reply));
}

async function showLaw() {
  byId("law").replaceChildren("Working…");
  const reply = await ask("law");
  byId("law").replaceChildren(...(reply.lines ?? [reply.error]).map((line) => html("p", {}, line)));
}

async function setUp(fields, news = "") {
  const sameGame = ["game", "misere"].every((key) => (fields[key] || "") === (state[key] || ""));
  const refresh = !sameGame || byId("pattern").hidden;
  state = fields;
  thinking = false;
  for (const id of ["game", "position", "size"]) byId(id).value = state[id] ?? "";
  byId("misere").checked = Boolean(state.misere);
  const known = games.find((entry) => entry.game === state.game);
  byId("pick").value = known?.game ?? "";
  byId("rule").textContent = `${known?.rule ?? ""} Whoever can't move ${state.misere ? "wins" : "loses"}.`;
  const reply = await ask("position");
  showError(reply.error);
  byId("play").hidden = byId("pattern").hidden = Boolean(reply.error);
  if (reply.error) return;
  showPosition(reply, news, true);
  if (!reply.components.length) byId("status").textContent = "Type a position above to play.";
  if (refresh) await Promise.all([showTable(), showLaw()]);
}

function startAnew(game, position) {
  earlier = [];
  const size = game === state.game ? state.size : "";
  setUp({ game, position, size, misere: byId("misere").checked ? "1" : "" });
}

function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

const typedSetUp = () => startAnew(byId("game").value.trim(), byId("position").value);
onSubmit("setup", typedSetUp);
byId("misere").addEventListener("change", typedSetUp);
onSubmit("typed-form", () => play({ typed: byId("typed").value || "?" }));
onSubmit("size-form", () => {
  state.size = byId("size").value;
  history.replaceState(null, "", `?${query(state)}`);
  showTable();
});
byId("pick").addEventListener("change", ({ target }) => {
  const entry = games.find(({ game }) => game === target.value);
  if (entry) startAnew(entry.game, entry.position);
});
byId("computer").addEventListener("click", () => play(null));
byId("undo").addEventListener("click", () => setUp(earlier.pop(), "Undone."));
byId("reveal").addEventListener("click", ({ target }) => {
  const shown = byId("analysis").hidden;
  byId("analysis").hidden = !shown;
  target.setAttribute("aria-expanded", shown);
  target.textContent = `${shown ? "Hide" : "Show"} nim-sum and winning moves`;
  showAnalysis();
});

games = (await ask("games")).games ?? [];
byId("pick").append(...games.map(({ game }) => html("option", { value: game }, game)));
const address = new URLSearchParams(location.search);
const given = Object.fromEntries(
  ["game", "position", "steps", "misere", "size"].map((key) => [key, address.get(key) ?? ""]));
setUp(given.game ? given : { game: games[0]?.game ?? "nim", position: games[0]?.position ?? "" });
