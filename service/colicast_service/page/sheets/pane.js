// A part of the page that shows the result of the latest work that was begun for it.

import { el, keepingFocus, show } from "../dom.js";

export function pane(place) {
  let latest;

  // The keyboard stays on a control that is drawn again. Otherwise it goes to the heading.
  function draw(nodes) {
    const focused = document.activeElement;
    const isElsewhere = focused.matches("input, .tab") || document.querySelector("dialog[open]");
    keepingFocus(() => show(place, nodes));
    if (isElsewhere || place.contains(document.activeElement)) return;
    const heading = place.querySelector("h2");
    heading?.focus({ preventScroll: true });
    if (heading) bringIntoView(heading.parentElement);
  }

  return {
    restart(waiting) {
      latest = null;
      place.ariaBusy = null;
      show(place, waiting && el("p", { class: "notice", role: "status" }, waiting));
    },
    // `work` resolves to a function that returns the nodes. What is there stays until then.
    async update(work) {
      const own = (latest = Symbol());
      place.ariaBusy = true;
      const nodes = await work();
      if (latest !== own) return;
      place.ariaBusy = null;
      draw(nodes());
    },
  };
}

function bringIntoView(card) {
  const { top } = card.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) card.scrollIntoView();
}

export const headed = (eyebrow, title, ...content) =>
  el(
    "section",
    { class: "card" },
    el("p", { class: "eyebrow" }, eyebrow),
    el("h2", { tabindex: -1 }, title),
    content,
  );
