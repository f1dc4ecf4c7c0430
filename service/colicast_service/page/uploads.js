// What the two forms that send a sheet have in common.

import { byId, el, show } from "./dom.js";

export function addReadingOptions(form) {
  show(form.querySelector(".reading"), byId("reading-options").content.cloneNode(true));
}

export function queryOf(form) {
  const fields = new FormData(form);
  const query = new URLSearchParams();
  for (const name of ["codes", "column", "ignore", "sheet"]) {
    for (const line of (fields.get(name) ?? "").split("\n")) {
      if (line.trim()) query.append(name, line.trim());
    }
  }
  return query;
}

// As a form field, a .json file too is read as a table, and an empty one is refused.
export async function upload(file) {
  const content = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} has changed or moved since you chose it. Choose it again.`);
  });
  const body = new FormData();
  body.append("file", new Blob([content]));
  return { method: "POST", body };
}

export function columnsNote({ read, not_read: notRead }) {
  const names = Object.entries(read).map(([own, name]) =>
    own === name ? own : `${own} as ${name}`,
  );
  const left = notRead.length ? ` Not read: ${notRead.join(", ")}.` : "";
  return el("p", { class: "small" }, `Read: ${names.join(", ")}.${left}`);
}

// The API's advice names flags and query options. On the page those are fields of the form.
const inPageWords = (message) =>
  /--(codes|column|ignore|sheet)/.test(message)
    ? `${message} On this page, these are under “If the sheet is not understood”.`
    : message;

const latest = new WeakMap();

// Shows `waiting` in `output`, then what `work` returns or why it failed, unless newer work began.
export async function report(output, waiting, work) {
  const note = el("p", { class: "notice" }, waiting);
  latest.set(output, note);
  show(output, note);
  const result = await work().catch((error) => {
    const problems = (error.problems ?? [{ msg: error.message }]).map(({ msg }) =>
      el("li", {}, inPageWords(msg)),
    );
    return el("ul", { class: "problem" }, problems);
  });
  if (latest.get(output) === note) show(output, result);
}
