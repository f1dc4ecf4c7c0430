// A scored sheet: its bad rows, each horse's estimate and notes, and the download.

import { chance, count, download, el, show } from "../dom.js";
import { badRowList } from "./reading.js";

export const SHOWN_FIELDS = "survival_probability,surgical_lesion_probability,remarks,set_aside";
// Not predicted_outcome, which would label a living horse "died".
const DOWNLOADED_FIELDS = "survival_probability,surgical_lesion_probability,notes,model_version";
const FIRST_ROWS = 25;
const MOST_NAMED = 20;
const MOST_BAD_ROWS = 1000;

export function scoredTitle({ predictions }) {
  const scored = predictions.filter(({ error }) => !error).length;
  const all = count(predictions.length, "row");
  return `Scored ${scored < predictions.length ? `${scored.toLocaleString("en")} of ` : ""}${all}`;
}

export function badRows({ predictions }) {
  const bad = predictions.filter(({ error }) => error);
  return (
    bad.length > 0 &&
    badRowList(
      `${count(bad.length, "row")} could not be scored`,
      bad.slice(0, MOST_BAD_ROWS).map(({ id, error }) => [id, error]),
      bad.length > MOST_BAD_ROWS && `These are the first ${MOST_BAD_ROWS}. The download has all.`,
    )
  );
}

export function downloadButton(sheet, version) {
  const status = el("span", { role: "status", class: "small" });
  async function onclick() {
    status.textContent = "Preparing the file…";
    try {
      const response = await sheet.send(
        "predict",
        { version, fields: DOWNLOADED_FIELDS },
        { headers: { Accept: "application/octet-stream" } },
      );
      const [, name] = response.headers.get("Content-Disposition").match(/filename="(.+)"/);
      download(await response.blob(), sheet.nameWith(name));
      status.textContent = "";
    } catch (error) {
      status.textContent = `It could not be downloaded. ${error.message}`;
    }
  }
  const button = el("button", { class: "primary", onclick }, "Download the scored sheet");
  return el("div", { class: "actions" }, button, status);
}

export function eachHorse({ predictions }) {
  const common = commonNotes(predictions);
  const warned = predictions.flatMap((answer, i) =>
    answer.set_aside?.length ? nameOf(answer, i) : [],
  );
  const hasLesion = predictions.some((answer) => answer.surgical_lesion_probability != null);
  const headings = ["Horse", "Survival", hasLesion && "Surgical lesion"].filter(Boolean);
  const table = el(
    "table",
    { class: "scores" },
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        headings.map((text) => el("th", { scope: "col" }, text)),
      ),
    ),
  );
  const more = el("div", { class: "actions" });

  function showMore() {
    const start = table.tBodies.length;
    const next = predictions.slice(start, 4 * start || FIRST_ROWS);
    table.append(...next.map((answer, i) => rowsOf(answer, start + i, hasLesion, common)));
    const shown = table.tBodies.length;
    counter.textContent = `${shown.toLocaleString("en")} of ${count(predictions.length, "row")} are shown.`;
    more.hidden = shown === predictions.length;
  }
  const counter = el("span", { class: "small", role: "status" });
  show(more, el("button", { onclick: showMore }, "Show more"), counter);
  showMore();

  return el(
    "section",
    { id: "each-horse", class: "card" },
    el("h2", {}, "Each horse"),
    warned.length > 0 &&
      el(
        "p",
        { class: "problem" },
        `${count(warned.length, "row")} with a warning: ${warned.slice(0, MOST_NAMED).join(", ")}`,
        warned.length > MOST_NAMED && "…",
      ),
    [...common].map(([text, rows]) =>
      el("p", { class: "small" }, `In ${count(rows, "row")}: ${text}`),
    ),
    table,
    more,
  );
}

const nameOf = ({ id }, i) => id || `Horse ${i + 1}`;

const notesOf = ({ remarks = {}, set_aside: setAside = [] }) =>
  Object.entries(remarks).flatMap(([name, sentences]) =>
    sentences.map((text) => ({ text, isWarning: setAside.includes(name) })),
  );

// A note on much of a long sheet is said once. A warning always stays with its horse.
function commonNotes(predictions) {
  const rows = new Map();
  for (const { text, isWarning } of predictions.flatMap(notesOf)) {
    if (!isWarning) rows.set(text, (rows.get(text) ?? 0) + 1);
  }
  return new Map([...rows].filter(([, n]) => n >= Math.max(10, predictions.length / 4)));
}

function rowsOf(answer, i, hasLesion, common) {
  const { error, survival_probability: survival } = answer;
  const bar = el("span", { style: { width: `${100 * survival}%` } });
  const notes = notesOf(answer)
    .filter(({ text }) => !common.has(text))
    .map(({ text, isWarning }) => el("p", { class: isWarning ? "problem" : "small" }, text));
  return el(
    "tbody",
    {},
    el(
      "tr",
      {},
      el("th", { scope: "row" }, nameOf(answer, i)),
      error
        ? el("td", { class: "unscored" }, "Not scored")
        : el("td", {}, el("strong", {}, chance(survival)), el("span", { class: "share" }, bar)),
      hasLesion && el("td", {}, !error && chance(answer.surgical_lesion_probability)),
    ),
    notes.length > 0 && el("tr", {}, el("td", { colspan: hasLesion ? 3 : 2 }, notes)),
  );
}
