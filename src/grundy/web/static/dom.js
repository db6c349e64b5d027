// Text always goes in as text nodes, so nothing that a user typed is ever read as markup.

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const byId = (id) => document.getElementById(id);

export const put = (node, ...children) => node.replaceChildren(...present(children));

export const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");

export const quiet = (...words) => html("p", { class: "quiet" }, words);

export const waiting = (words) => html("span", { class: "waiting" }, words);

export const upTo = (count) => Array.from({ length: count }, (_, n) => n);

export const grouped = (number) => BigInt(number).toLocaleString("en");
