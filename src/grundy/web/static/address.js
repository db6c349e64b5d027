// The address is the whole state: the game, the starting position, the steps since and by whom.

const KEYS = ["game", "position", "misere", "compound", "steps", "by", "size"];
const YOU = "y";

export function readAddress() {
  const address = new URLSearchParams(location.search);
  return Object.fromEntries(KEYS.map((key) => [key, address.get(key) ?? ""]));
}

// `how` is "push" for a place that Back should return to, or else "replace".
export function writeAddress(state, how) {
  const search = `?${new URLSearchParams(KEYS.filter((key) => state[key]).map((key) => [key, state[key]]))}`;
  if (search !== location.search) history[`${how}State`](null, "", search);
}

export const computerToMove = ({ by }) => by.endsWith(YOU);

// The state when only the first `count` moves had been played.
export function after(state, count) {
  const steps = state.steps.split(",");
  steps.length -= state.by.length - count;
  return { ...state, steps: steps.join(), by: state.by.slice(0, count) };
}

// The state at your previous turn.
export function undone(state) {
  const earlier = after(state, state.by.length - 1);
  return computerToMove(earlier) ? undone(earlier) : earlier;
}
