// What is on the screen follows from the address, which changes only once the server has agreed.

import { after, computerToMove, readAddress, undone, writeAddress } from "./address.js";
import { drawAnalysis, drawLaw, drawQuotient } from "./answers.js";
import { byId, html, put, waiting } from "./dom.js";
import { drawComponents, instructions } from "./pieces.js";
import { drawPlot } from "./plot.js";
import { Line, Panel } from "./server.js";
import { drawTable } from "./table.js";

const PLAYERS = { y: "You played", c: "The computer played", f: "For the computer, you played" };

const positions = new Line();
const hints = new Panel(byId("analysis"), "analysis", drawAnalysis);
const law = new Panel(byId("law"), "law", drawLaw);
const quotient = new Panel(byId("quotient"), "quotient", drawQuotient);
const table = new Panel(byId("table"), "table", showTable);

let state = null; // what the address holds
let shown = null; // the server's account of it
let wanted = null; // the state that has been asked for, while the server has yet to answer
let stalled = false; // whether the computer is to move, and has failed to
let games = [];
let tabulated = null;

const some = (fields, ...keys) => Object.fromEntries(keys.filter((key) => fields[key]).map((key) => [key, fields[key]]));
// `by` goes even when it is empty, to tell the server that the start is to be kept.
const matchFields = (of) => ({ ...some(of, "game", "position", "misere", "compound", "steps"), by: of.by });

function showError(message, place) {
  const error = byId("error");
  if (message) byId(place).after(error);
  error.textContent = message ?? "";
  error.hidden = !message;
}

// Asks for a state, after a move if there is one. Where it is refused, nothing changes.
async function request(next, move = {}) {
  wanted = next;
  byId("play").setAttribute("aria-busy", true);
  const reply = await positions.ask("position", { ...matchFields(next), ...move });
  wanted = null;
  byId("play").removeAttribute("aria-busy");
  return reply;
}

function accept(next, reply, how, news = "") {
  state = { ...next, steps: reply.steps, by: reply.by, size: next.game === state?.game ? state.size : next.size };
  shown = reply;
  stalled = false;
  writeAddress(state, how);
  showError(null);
  draw(news);
  if (computerToMove(state) && !reply.over) letComputerMove();
}

async function letComputerMove() {
  const answering = computerToMove(state);
  stalled = false;
  showError(null);
  showStatus("", true);
  showHints();
  const reply = await request(state, { computer: 1 });
  if (!reply.error) return accept(state, reply, answering ? "replace" : "push");
  refuse(reply.error, "status");
}

// Whatever was refused, it has ended any thinking that was under way.
function refuse(message, place) {
  showError(message, place);
  if (!shown) {
    byId("play").hidden = byId("pattern").hidden = true;
    return put(byId("rule"));
  }
  stalled = computerToMove(state) && !shown.over;
  showStatus();
  showHints();
}

async function play(move) {
  if (wanted) return;
  const reply = await request(state, { ...move, revision: shown.revision });
  if (reply.error) return refuse(reply.error, move.typed ? "typed-form" : "status");
  byId("typed").value = "";
  accept(state, reply, "push");
}

async function goTo(next, news) {
  const reply = await request(next);
  if (reply.error) refuse(reply.error, "status");
  else accept(next, reply, "push", news);
}

async function setUp(game, position) {
  const next = { game, position, steps: "", by: "", size: "", compound: byId("compound").value };
  next.misere = byId("misere").checked ? "1" : "";
  const reply = await request(next);
  if (!reply.error) accept(next, reply, "push");
  else refuse(reply.error, "setup");
  // A typo stays in its box to be mended, but the ticks and lists tell what is being played.
  if (state) fillForm(reply.error ? { ...state, game, position } : state);
}

async function openAddress() {
  let next = readAddress();
  if (!next.game) {
    await listed;
    next = { ...next, game: games[0]?.game ?? "nim", position: games[0]?.position ?? "" };
  }
  state = shown = null;
  fillForm(next);
  byId("play").inert = byId("pattern").inert = true;
  const reply = await request(next);
  if (reply.error) refuse(reply.error, "setup");
  else accept(next, reply, "replace");
}

function fillForm(fields) {
  for (const id of ["game", "position", "size"]) byId(id).value = fields[id];
  byId("compound").value = fields.compound === "every-sg" ? "continued" : fields.compound;
  if (byId("compound").selectedIndex < 0) byId("compound").value = "";
  byId("misere").checked = Boolean(fields.misere);
  showPicked(state?.game ?? fields.game);
}

function showPicked(name) {
  byId("pick").value = games.some(({ game }) => game === name) ? name : "";
}

function draw(news) {
  const { components, history, notes, over } = shown;
  const title = `${state.misere ? "misère " : ""}${state.game}`;
  document.title = `${title} ${state.position} – grundy`;
  for (const id of ["play", "pattern"]) byId(id).hidden = byId(id).inert = false;
  byId("rule").textContent = `${shown.rule} Whoever can't move ${state.misere ? "wins" : "loses"}.`.trim();
  document.body.classList.toggle("tableless", !shown.hasTable);
  byId("pattern").hidden = !shown.hasTable && !hasQuotient();
  byId("record").open ||= !shown.hasTable && !history.length;
  byId("pattern-title").textContent = `Law of ${title}`;
  byId("notes").textContent = notes.map((note) => `Note: ${note}.`).join(" ");
  byId("notes").hidden = !notes.length;
  byId("record").hidden = !history.length;
  put(byId("history"), history.map((turn) => html("li", {}, `${PLAYERS[turn.by]} ${turn.text}`)));
  const long = components.findIndex((component) => component.more);
  byId("typed-form").hidden = over || long < 0;
  byId("typed").placeholder = `${components.length > 1 ? `[${long}] ` : ""}${components[long]?.moves[0]?.label ?? "-> 5"}`;
  const focused = document.activeElement;
  drawComponents(shown, (move) => play({ move }), () => Boolean(wanted));
  byId("undo").disabled = byId("again").disabled = !history.length;
  byId("again").classList.toggle("main", over);
  showStatus(news);
  if (focused !== document.body && (document.activeElement === document.body || document.activeElement.disabled)) {
    byId(over && history.length ? "again" : "status").focus({ preventScroll: true });
  }
  showHints();
  showGame();
}

function showStatus(news = "", thinking = false) {
  const { components, history, over } = shown;
  const last = history.at(-1), answered = history.at(-2)?.by === "y";
  const recent = news ? [] : history.slice(answered ? -2 : -1).map((turn) => `${PLAYERS[turn.by]} ${turn.text}.`);
  if (recent.length && history.length > 1 && last.by === "c" && !answered) recent.push("You have changed sides.");
  let next = ["Your move. ", html("span", { class: "quiet" }, instructions(shown))];
  if (over) next = ending();
  else if (!components.length) next = "Type a position above to play.";
  else if (stalled) next = "The computer has not moved. It is still its turn: let it try again, or make a move for it.";
  else if (thinking || computerToMove(state)) next = waiting("The computer is thinking…");
  put(byId("status"), html("span", { class: "news" }, [news, ...recent, ""].join(" ")), html("strong", {}, next));
  byId("computer").textContent = stalled ? "Let the computer try again" : "Let the computer move";
  byId("computer").disabled = over || !components.length;
}

function ending() {
  const last = shown.history.at(-1);
  if (!last) return `No move is left, so the player to move ${state.misere ? "wins" : "loses"}.`;
  const youWin = (shown.wonAtOnce || !state.misere) === (last.by === "y");
  const why = shown.wonAtOnce ? "" : state.compound ? "Play has ended. " : "No move is left. ";
  return why + (youWin ? "You win!" : "The computer wins.");
}

function showHints() {
  const hidden = byId("analysis").hidden;
  const what = state.misere || state.compound ? "who wins and how" : "nim-sum and winning moves";
  byId("reveal").textContent = `${hidden ? "Show" : "Hide"} ${what}`;
  byId("reveal").setAttribute("aria-expanded", !hidden);
  if (hidden) hints.clear();
  else if (shown.over) hints.clear("The game is over.");
  else if (!shown.components.length) hints.clear("There is no position.");
  else if (computerToMove(state) && !stalled) hints.clear("It is the computer's turn.");
  else hints.show({ ...matchFields(state), revision: shown.revision });
}

const hasQuotient = () => Boolean(state.misere) && !state.compound;

function showGame() {
  const game = { ...some(state, "game", "misere", "compound"), revision: shown.revision };
  byId("misere-part").hidden = !hasQuotient();
  if (hasQuotient()) quotient.show({ ...game, position: state.position });
  else quotient.clear();
  byId("law-part").hidden = !shown.hasTable;
  if (!shown.hasTable) return [law, table].forEach((panel) => panel.clear());
  table.show({ ...game, size: state.size, fit: 1 }, {
    first: state.misere && { glance: 1 },
    isEnough: (reply) => !reply.cells?.includes("?"),
    onStart() {
      tabulated = null;
      put(byId("plot"));
    },
  });
  law.show(game);
}

function showTable(reply, unfinished) {
  byId("size-form").hidden = Boolean(reply.none || reply.named);
  if (reply.none) return html("p", {}, reply.none);
  tabulated = { reply, unfinished, width: byId("table").clientWidth };
  byId("size").placeholder = reply.axes.map((side) => side.at(-1)).join();
  put(byId("plot"), drawPlot(reply, tabulated.width));
  return drawTable(reply, tabulated.width, unfinished);
}

function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

const typedSetUp = () => setUp(byId("game").value.trim(), byId("position").value);
onSubmit("setup", typedSetUp);
for (const id of ["misere", "compound"]) byId(id).addEventListener("change", typedSetUp);
onSubmit("typed-form", () => byId("typed").value.trim() && play({ typed: byId("typed").value }));
onSubmit("size-form", () => {
  state.size = byId("size").value.trim();
  writeAddress(state, "replace");
  showGame();
});
byId("pick").addEventListener("change", ({ target }) => {
  const entry = games.find(({ game }) => game === target.value);
  if (entry) setUp(entry.game, entry.position);
});
byId("computer").addEventListener("click", ({ detail }) => wanted || detail > 1 || letComputerMove());
byId("undo").addEventListener("click", () => {
  const from = wanted ?? state;
  if (from.by) goTo(undone(from), "Undone.");
});
byId("again").addEventListener("click", () => goTo(after(state, 0), "A new game."));
byId("reveal").addEventListener("click", () => {
  byId("analysis").hidden = !byId("analysis").hidden;
  showHints();
});
addEventListener("popstate", openAddress);
addEventListener("resize", () => {
  if (tabulated?.width === byId("table").clientWidth) return;
  byId("table").querySelector(".tabulation")?.replaceWith(showTable(tabulated.reply, tabulated.unfinished));
});

const listed = new Line().ask("games", {}).then((reply) => {
  games = reply.games ?? [];
  byId("pick").append(...games.map(({ game }) => html("option", { value: game }, game)));
  showPicked(readAddress().game);
});
openAddress();
