// Score a sheet and download it, or evaluate the model on it.

import { call, send } from "./api.js";
import { assessment } from "./assessment.js";
import { byId, chance, el, show, table } from "./dom.js";
import { addReadingOptions, columnsNote, queryOf, report, upload } from "./uploads.js";

const ROWS_SHOWN = 50;

export function startSheet() {
  const form = byId("sheet-form");
  addReadingOptions(form);
  form.elements.file.addEventListener("change", () => show(byId("sheet-result")));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const [file] = form.elements.file.files;
    const work = event.submitter?.value === "evaluate" ? evaluate : score;
    report(byId("sheet-result"), `Reading ${file.name}…`, () => work(file, queryOf(form)));
  });
}

const source = (file, version) =>
  el("p", { class: "eyebrow" }, `${file.name} · Version ${version}`);

async function score(file, query) {
  const sheet = await upload(file);
  const { predictions, columns, model_version: version } = await call(`predict?${query}`, sheet);
  query.set("version", version);
  const failed = predictions.filter(({ error }) => error);
  const rows = predictions
    .slice(0, ROWS_SHOWN)
    .map((answer, i) => [
      answer.id || `Horse ${i + 1}`,
      answer.error ? "Not read" : chance(answer.survival_probability),
      answer.surgical_lesion_probability == null ? "–" : chance(answer.surgical_lesion_probability),
    ]);
  const status = el("div");
  const onclick = () => report(status, "Preparing the file…", () => download(file, sheet, query));
  return el(
    "section",
    { class: "card" },
    source(file, version),
    el("h2", {}, `Scored ${predictions.length - failed.length} of ${predictions.length} horses`),
    el(
      "div",
      { class: "actions" },
      el("button", { class: "primary", onclick }, "Download the scored sheet"),
    ),
    status,
    failed.length > 0 &&
      el(
        "ul",
        { class: "problem" },
        failed.slice(0, 20).map(({ error }) => el("li", {}, error)),
      ),
    columnsNote(columns),
    table("Scored horses", ["Horse", "Survival", "Surgical lesion"], rows),
    predictions.length > ROWS_SHOWN &&
      el("p", { class: "small" }, `The first ${ROWS_SHOWN} are shown.`),
  );
}

async function download(file, sheet, query) {
  const response = await send(`predict?${query}`, {
    ...sheet,
    headers: { Accept: "text/csv" },
  });
  // The byte-order mark tells Excel that the file is UTF-8.
  const href = URL.createObjectURL(
    new Blob(["\ufeff", await response.blob()], { type: "text/csv" }),
  );
  el("a", { href, download: `${file.name.replace(/\.\w+$/, "")}-scored.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function evaluate(file, query) {
  const result = await call(`evaluate?${query}`, await upload(file));
  const { lived, died } = result.outcomes;
  const skipped = result.skipped ? ` Rows with no outcome, skipped: ${result.skipped}.` : "";
  return el(
    "section",
    { class: "card" },
    source(file, result.model_version),
    el("h2", {}, `The model on these ${result.cases} cases`),
    el("p", {}, `${lived} lived and ${died} died.${skipped}`),
    result.notes.map((note) => el("p", { class: "notice" }, note)),
    assessment(result),
    columnsNote(result.columns),
  );
}
