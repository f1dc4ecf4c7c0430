// Every kept horse: its outcome, its record, and the sheet of them all.

import { byId, confirmed, count, download, el, keepingFocus, show } from "../dom.js";
import { forget, horses, keep, lastSeen, nameOf, OUTCOMES } from "./kept.js";
import { openHorse, resume } from "./open.js";
import { dated, localIso } from "./times.js";
import { trainingSheet } from "./training-sheet.js";

export function startList() {
  byId("download-horses").onclick = () => {
    // The byte-order mark tells Excel that the file is UTF-8.
    const sheet = new Blob(["\ufeff", trainingSheet(newestFirst().reverse())], {
      type: "text/csv",
    });
    download(sheet, `horses-${localIso(Date.now()).slice(0, 10)}.csv`);
  };
  byId("delete-horses").onclick = () => remove(newestFirst(), count(horses.size, "horse"));
}

export function showList() {
  const all = newestFirst();
  const known = all.filter(({ outcome }) => outcome).length;
  byId("horses-title").textContent = all.length
    ? `${count(all.length, "horse")}, ${known} with an outcome`
    : "No horses yet";
  byId("horses-sheet").hidden = !all.length;
  keepingFocus(() => show(byId("horses"), all.map(row)));
}

const newestFirst = () =>
  [...horses.values()].sort((a, b) => (lastSeen(b) ?? 0) - (lastSeen(a) ?? 0));

function row(horse) {
  const name = nameOf(horse);
  const onclick = () => openHorse(horse);
  const seen = horse.exams.length
    ? `${count(horse.exams.length, "examination")}, last ${dated(lastSeen(horse))}`
    : "Not examined";
  return el(
    "li",
    {},
    el(
      "div",
      {},
      el("a", { href: "#horse", class: "name", onclick }, name),
      el("p", { class: "small" }, seen),
    ),
    el(
      "div",
      { class: "actions" },
      outcomeChoice(horse),
      el(
        "a",
        { href: "#record", class: "button", onclick, "aria-label": `Record of ${name}` },
        "Record",
      ),
      el(
        "button",
        { onclick: () => remove([horse], name), "aria-label": `Delete ${name}` },
        "Delete",
      ),
    ),
  );
}

function outcomeChoice(horse) {
  const options = Object.entries({ "": "Outcome…", ...OUTCOMES }).map(([value, title]) =>
    el("option", { value }, title),
  );
  const select = el(
    "select",
    { id: `outcome-${horse.id}`, "aria-label": `Outcome of ${nameOf(horse)}` },
    options,
  );
  select.value = horse.outcome;
  select.onchange = () => {
    horse.outcome = select.value;
    keep(horse);
    showList();
  };
  return select;
}

async function remove(some, what) {
  if (
    !(await confirmed(
      `Delete ${what}?`,
      "The examinations are kept nowhere else, and cannot be brought back.",
      "Delete",
    ))
  )
    return;
  some.forEach(forget);
  resume();
  showList();
  byId("horses-title").focus();
}
