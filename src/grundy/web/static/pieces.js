// One component of a position: stones, a board, or a list of moves.

import { html } from "./dom.js";

const same = (one, other) => one[0] === other[0] && one[1] === other[1];
const includes = (places, place) => places.some((other) => same(other, place));

export function drawComponent(component, number, count, play) {
  const choices = html("div", { class: "moves" });
  const buttons = [];
  let picked = [];

  const moveButtons = (moves) =>
    moves.map((move) =>
      html("button", { onclick: () => play(move.id), title: move.text }, move.label));
  const fitting = (places) =>
    component.moves.filter((move) =>
      move.picks.some((pick) => places.every((place) => includes(pick, place))));

  function pick(place) {
    if (includes(picked, place)) picked = [];
    else picked = fitting([...picked, place]).length ? [...picked, place] : [place];
    const complete = fitting(picked).filter((move) => move.picks[0].length === picked.length);
    if (complete.length === 1) return play(complete[0].id);
    for (const [at, button] of buttons) button.setAttribute("aria-pressed", includes(picked, at));
    choices.replaceChildren(...moveButtons(complete));
    choices.querySelector("button")?.focus();
  }

  function placeButton(place, kind, name, mark = "") {
    const disabled = !fitting([place]).length;
    const button = html(
      "button", { class: kind, "aria-label": name, disabled, onclick: () => pick(place) }, mark);
    buttons.push([place, button]);
    return button;
  }

  const owner = count > 1 ? `[${number}] ` : "";
  let picture = null;
  if (component.cells) {
    const kinds = { ".": ["cell", ""], "#": ["cell gone", ", gone"], x: ["cell poison", ", poison"] };
    picture = html("div", { class: "board" }, component.cells.map((row, r) =>
      html("div", {}, [...row].map((mark, c) => placeButton(
        [r, c], kinds[mark][0], `${owner}row ${r + 1}, column ${c + 1}${kinds[mark][1]}`,
        mark === "x" ? "✕" : "")))));
  } else if (component.stones !== null) {
    picture = html("div", { class: "stones" }, Array.from({ length: component.stones }, (_, n) =>
      placeButton([0, n], "stone", `heap ${number}, stone ${n + 1}`)));
  }

  const list = html("div", { class: "moves" }, moveButtons(component.moves),
    component.more && html("span", { class: "quiet" }, "…and more: type one below"));
  const unclickable = component.moves.some((move) => !move.picks.length);
  return html("div", { class: "component" },
    html("h3", {}, `${owner}${component.game} ${component.cells ? "" : component.text}`),
    picture,
    picture && choices,
    !picture ? list : unclickable && html("details", {}, html("summary", {}, "All moves"), list));
}

export function instructions(components) {
  const first = components.find((component) => component.moves.length);
  if (first.stones !== null) return "Click the first stone to take; those on its left stay.";
  if (!first.cells) return "Choose a move.";
  return first.moves[0].picks[0].length > 1 ? "Click two cells next to each other." : "Click a cell.";
}
