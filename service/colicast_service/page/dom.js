// Building the page. Text only ever goes in as text nodes, so nothing from a user becomes markup.

export const byId = (id) => document.getElementById(id);

export function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function show(parent, ...children) {
  parent.replaceChildren(...children.flat().filter(Boolean));
}

function fill(node, { style = {}, onclick = null, ...attributes }, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  Object.assign(node.style, style);
  node.onclick = onclick;
  show(node, ...children);
  return node;
}

export function table(caption, headings, rows) {
  const cells = ([first, ...rest]) => [
    el("th", { scope: "row" }, first),
    ...rest.map((cell) => el("td", {}, cell)),
  ];
  return el(
    "div",
    { class: "scroll", tabindex: 0, role: "region", "aria-label": caption },
    el(
      "table",
      {},
      el(
        "thead",
        {},
        el(
          "tr",
          {},
          headings.map((text) => el("th", { scope: "col" }, text)),
        ),
      ),
      el(
        "tbody",
        {},
        rows.map((row) => el("tr", {}, cells(row))),
      ),
    ),
  );
}

export const percent = (share) => `${Math.round(100 * share)}%`;

// A rounded 0% or 100% would claim a certainty that no model has.
export const chance = (p) => (p < 0.005 ? "under 1%" : p >= 0.995 ? "over 99%" : percent(p));

export const decimal = (figure) => figure?.toFixed(3) ?? "–";
