// Questions to the server, and the panels that each show one answer.

import { html, put, waiting } from "./dom.js";

// Asks one question at a time. A newer one drops the older, which then never answers.
export class Line {
  #asking = null;

  drop() {
    this.#asking?.abort();
  }

  async ask(route, fields) {
    this.drop();
    const { signal } = (this.#asking = new AbortController());
    const reply = await fetch(`api/${route}?${new URLSearchParams(fields)}`, { signal })
      .then((response) => response.json())
      .catch(() => ({ error: "the server does not answer; is grundy serve running?" }));
    return signal.aborted ? new Promise(() => {}) : reply;
  }
}

// Shows the answer to the question that it was last given, and never that to an earlier one.
export class Panel {
  #line = new Line();
  #question = null;

  // `draw` gives what to show for a reply, and is told whether a fuller one is on its way.
  constructor(node, route, draw) {
    Object.assign(this, { node, route, draw });
  }

  clear(...instead) {
    this.#line.drop();
    this.#question = null;
    this.node.removeAttribute("aria-busy");
    put(this.node, instead);
  }

  // `first` has the extra fields of a quicker question, whose answer stands until the full one comes.
  async show(fields, { first, isEnough, onStart } = {}) {
    const question = JSON.stringify(fields);
    if (question === this.#question) return;
    this.#question = question;
    onStart?.();
    this.node.setAttribute("aria-busy", true);
    put(this.node, html("p", {}, waiting("Working…")));
    const glance = first && (await this.#line.ask(this.route, { ...fields, ...first }));
    const goesOn = !glance || glance.error || !isEnough(glance);
    if (goesOn && glance && !glance.error) put(this.node, this.draw(glance, true));
    const reply = goesOn ? await this.#line.ask(this.route, fields) : glance;
    this.node.removeAttribute("aria-busy");
    const retry = () => {
      this.#question = null;
      this.show(fields, { first, isEnough, onStart });
    };
    const best = reply.error ? glance?.error ? null : glance : reply;
    put(this.node, best && this.draw(best, false), reply.error && html("p", { class: "failure" },
      `No ${best ? "further " : ""}answer: ${reply.error}. `, html("button", { onclick: retry }, "Try again")));
  }
}
