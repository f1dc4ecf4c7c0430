// Building the page. Text only ever goes in as text nodes, so nothing from a user becomes markup.

export const byId = (id) => document.getElementById(id);

export function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function show(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

// Redrawing replaces elements. The keyboard's place passes to the new one with the same id.
export function keepingFocus(redraw) {
  const { id } = document.activeElement;
  redraw();
  if (id) byId(id)?.focus({ preventScroll: true });
}

// Asks before something that cannot be undone.
export function confirmed(question, consequence, verb) {
  const dialog = byId("confirmation");
  const answer = (text, attributes) =>
    el("button", { onclick: () => dialog.close(text), ...attributes }, text);
  show(
    dialog,
    el("h2", { id: "confirmation-title" }, question),
    el("p", {}, consequence),
    el("div", { class: "actions" }, answer("Cancel"), answer(verb, { class: "danger" })),
  );
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === verb)));
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function fill(node, { style = {}, onclick = null, ...attributes }, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  Object.assign(node.style, style);
  node.onclick = onclick;
  show(node, ...children);
  return node;
}

export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export const percent = (share) => `${Math.round(100 * share)}%`;

// A rounded 0% or 100% would claim a certainty that no model has.
export const chance = (p) => (p < 0.005 ? "under 1%" : p >= 0.995 ? "over 99%" : percent(p));
