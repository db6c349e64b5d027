// The components of a position: stones, boards, or lists of moves.

import { byId, classes, grouped, html, put, upTo } from "./dom.js";

const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const same = (one, other) => one[0] === other[0] && one[1] === other[1];
const includes = (places, place) => places.some((other) => same(other, place));
const isBar = (component) => Boolean(component.cells?.[0]?.includes("x"));
const isLive = (component) => component.moves.length > 0 || component.more;
// The second click of a double click would land on the position after the computer's reply.
const onSingleClick = (action) => (event) => event.detail > 1 || action();

// `play` takes a move's id. In a compound, a step is chosen in each of several components first.
export function drawComponents({ components, history, movesIn, over }, play, isBusy) {
  const holder = byId("components"), chosen = new Map();
  const live = components.filter(isLive).length;
  const playChosen = () => play([...chosen.values()].join("&"));
  const together = Object.assign(byId("together"), { disabled: true, onclick: playChosen });
  together.hidden = over || movesIn !== "some" || live < 2;

  function choose(number, move) {
    if (move) chosen.set(number, move.id);
    else chosen.delete(number);
    together.disabled = !chosen.size;
    if (move && (movesIn === "one" || live === 1)) play(move.id);
    else if (movesIn === "all" && chosen.size === live) playChosen();
  }

  const focus = document.activeElement.closest("#components .component") && document.activeElement;
  const home = focus && [...holder.children].indexOf(focus.closest(".component"));
  put(holder, components.map((component, number) => drawComponent(
    over ? { ...component, moves: [], more: false } : component,
    { number, history, isBusy, alone: components.length === 1, staged: movesIn !== "one" && live > 1 },
    (move) => choose(number, move))));
  if (focus) focusNear(holder.children[home], focus.place);
}

// After a move, the keyboard stays as near as it can to where it was.
function focusNear(component, [row, column] = [0, 0]) {
  const controls = (within) => [...within?.querySelectorAll("button:enabled") ?? []].filter((b) => b.offsetParent);
  const distance = ({ place = [Infinity, 0] }) => Math.abs(place[0] - row) + Math.abs(place[1] - column);
  const [nearest] = controls(component).sort((one, other) => distance(one) - distance(other) || 0);
  (nearest ?? controls(byId("components"))[0])?.focus({ preventScroll: true });
}

function drawComponent(component, { number, history, isBusy, alone, staged }, choose) {
  const choices = html("div", { class: "moves" }), buttons = [];
  let picked = [];
  const movesAt = new Map();
  for (const move of component.moves) {
    for (const place of move.picks.flat()) movesAt.set(`${place}`, [...movesAt.get(`${place}`) ?? [], move]);
  }
  const fitting = (places) => (movesAt.get(`${places[0]}`) ?? []).filter((move) =>
    move.picks.some((pick) => places.every((place) => includes(pick, place))));

  function showPicked(places, ...instead) {
    picked = places;
    for (const button of buttons) {
      if (includes(picked, button.place)) button.setAttribute("aria-pressed", true);
      else button.removeAttribute("aria-pressed");
    }
    const hadFocus = choices.contains(document.activeElement);
    put(choices, instead);
    if (hadFocus) focusNear(choices.parentElement, picked[0]);
  }

  function take(move) {
    if (isBusy()) return;
    const cancel = () => [choose(null), showPicked([])];
    if (staged) showPicked(picked, html("span", { class: "chosen" }, `Chosen: ${move.label}`), html("button", { onclick: cancel }, "Cancel"));
    else picked = [];
    choose(move);
  }

  const moveButtons = (moves) => moves.map((move) =>
    html("button", { onclick: onSingleClick(() => take(move)), title: move.text }, move.label));

  function pick(place) {
    if (isBusy()) return;
    choose(null);
    const more = [...picked, place];
    const places = includes(picked, place) ? [] : fitting(more).length ? more : [place];
    const complete = fitting(places).filter((move) => move.picks[0].length === places.length);
    showPicked(places, complete.length > 1 && moveButtons(complete));
    if (complete.length === 1) take(complete[0]);
    else choices.querySelector("button")?.focus();
  }

  function placeButton(place, kind, name, mark = "") {
    const labels = fitting([place]).map((move) => move.label);
    const button = html("button", {
      class: kind, "aria-label": name, title: !component.cells && labels.join("; or "), tabindex: -1,
      disabled: !labels.length, onclick: onSingleClick(() => pick(place)),
    }, mark);
    buttons.push(Object.assign(button, { place }));
    return button;
  }

  const owner = alone ? "" : `[${number}] `;
  let picture = null;
  if (component.cells) picture = drawBoard(component, history, (place, kind, name, mark) => placeButton(place, kind, owner + name, mark));
  else if (component.stones !== null) {
    picture = html("div", { class: classes({ stones: true, whole: !component.splits }) },
      upTo(component.stones).map((n) => placeButton([0, n], "stone", `heap ${number}, stone ${n + 1}`)),
      !component.stones && html("span", { class: "quiet" }, "empty"));
  }
  if (picture) moveByArrows(picture, buttons);
  if (isBar(component)) previewBites(picture, buttons);

  const count = grouped(component.moves.length);
  const list = [
    html("div", { class: "moves" }, moveButtons(picture && component.moves.every((move) => move.picks.length) ? [] : component.moves)),
    component.more && html("p", { class: "quiet" }, `Only the first ${count} moves are offered here. Type any other below.`),
  ];
  const unclickable = component.moves.some((move) => !move.picks.length);
  return html("div", { class: "component" },
    html("h3", {}, `${owner}${component.game} ${component.cells ? "" : component.text}`,
      component.justPlayed && !alone && html("span", { class: "badge" }, "last move")),
    picture,
    picture && unclickable ? html("details", {}, html("summary", {}, "All moves"), list) : list,
    choices);
}

function drawBoard(component, history, placeButton) {
  const [height, width] = component.frame, turns = new Map();
  for (const { turn, squares } of component.taken) {
    for (const square of squares) turns.set(`${square}`, turn);
  }
  function square(r, c) {
    const mark = component.cells[r]?.[c] ?? "#", turn = turns.get(`${[r, c]}`), isLast = turn === history.length;
    const joins = (down, across) => turn && turns.get(`${[r + down, c + across]}`) === turn;
    const kind = classes({
      cell: true, gone: mark === "#", poison: mark === "x", last: isLast,
      [history[turn - 1]?.by === "y" ? "yours" : "theirs"]: turn,
      up: joins(-1, 0), down: joins(1, 0), left: joins(0, -1), right: joins(0, 1),
    });
    const said = mark === "x" ? ", poison" : isLast ? ", gone at the last move" : mark === "#" ? ", gone" : "";
    const sign = mark === "x" ? "✕" : turn && !joins(-1, 0) && !joins(0, -1) ? String(turn) : "";
    return placeButton([r, c], kind, `row ${r + 1}, column ${c + 1}${said}`, sign);
  }
  const numeral = (n) => html("span", { class: "numeral", "aria-hidden": "true" }, String(n + 1));
  const board = html("div", { class: classes({ board: true, bar: isBar(component) }) },
    html("span"), upTo(width).map(numeral),
    upTo(height).map((r) => [numeral(r), upTo(width).map((c) => square(r, c))]));
  board.style.setProperty("--columns", Math.max(width, 1));
  return board;
}

// A picture is one stop for the Tab key, and the arrows move within it.
function moveByArrows(picture, buttons) {
  const enabled = buttons.filter((button) => !button.disabled);
  const stopAt = (chosen) => enabled.forEach((button) => (button.tabIndex = button === chosen ? 0 : -1));
  stopAt(enabled[0]);
  picture.addEventListener("focusin", ({ target }) => stopAt(target));
  picture.addEventListener("keydown", (event) => {
    const way = ARROWS[event.key], from = event.target.place;
    if (!way || !from || event.altKey || event.metaKey) return;
    event.preventDefault();
    const offset = ({ place }) => [place[0] - from[0], place[1] - from[1]];
    const ahead = (button) => offset(button)[0] * way[0] + offset(button)[1] * way[1];
    const aside = (button) => Math.abs(offset(button)[0] * way[1] + offset(button)[1] * way[0]);
    const onward = enabled.filter((button) => ahead(button) > 0);
    onward.sort((one, other) => aside(one) - aside(other) || ahead(one) - ahead(other))[0]?.focus();
  });
}

function previewBites(picture, buttons) {
  const preview = (from) => buttons.forEach(({ classList, place, disabled }) =>
    classList.toggle("doomed", Boolean(from) && !disabled && place[0] >= from[0] && place[1] >= from[1]));
  picture.addEventListener("mouseover", ({ target }) => preview(!target.disabled && target.place));
  picture.addEventListener("focusin", ({ target }) => preview(target.matches(":focus-visible") && target.place));
  for (const name of ["mouseleave", "focusout"]) picture.addEventListener(name, () => preview(null));
}

export function instructions({ components, movesIn }) {
  const live = components.filter(isLive);
  const how = live.map((component) => {
    if (component.stones !== null) return "Click the first stone to take; those on its left stay.";
    if (!component.cells) return "Choose a move.";
    if (isBar(component)) return "Click a square to bite it off, with all that lie below it and to its right.";
    return "Click two cells next to each other.";
  });
  const where = { all: "Choose a step in every component that has one.", some: "Choose a step in one component or more, then play them." };
  return [live.length > 1 && where[movesIn], ...new Set(how)].filter(Boolean).join(" ");
}
