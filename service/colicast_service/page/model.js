// The model card, retraining and rolling back.

import { call } from "./api.js";
import { assessment } from "./assessment.js";
import { byId, decimal, el, show, table } from "./dom.js";
import { addReadingOptions, columnsNote, queryOf, report, upload } from "./uploads.js";

const SOURCES = { bundled: "public", supplied: "supplied" };

export function startModel() {
  const form = byId("train-form");
  addReadingOptions(form);
  let isTraining = false;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isTraining) return;
    isTraining = true;
    show(byId("activation-result"));
    await report(byId("train-result"), "Training…", () => retrain(form));
    isTraining = false;
  });
}

export async function showModel() {
  const { models, damaged } = await call("models");
  const card = models.find(({ active }) => active);
  show(byId("card"), card ? describe(card) : el("h2", {}, "No version is active"));
  show(
    byId("versions"),
    damaged.map((message) => el("p", { class: "problem" }, message)),
    table("Versions", ["Version", "Status", "Cases", "AUC", "Brier"], models.map(versionRow)),
  );
}

function describe(card) {
  const lesion = card.surgical_lesion?.metrics;
  const trained = new Date(card.created).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return [
    el("p", { class: "eyebrow" }, `Version ${card.version} · ${trained}`),
    el("h2", {}, `The model in use learned from ${card.cases} ${SOURCES[card.source]} cases`),
    el("p", {}, card.limits),
    card.base?.note && el("p", { class: "notice" }, card.base.note),
    el(
      "p",
      { class: "small" },
      "Each horse was scored by a fit that had not seen it (10-fold cross-validation).",
    ),
    ...assessment(card),
    lesion &&
      el(
        "p",
        {},
        `For a surgical lesion, the AUC is ${decimal(lesion.auc)} and the Brier score ${decimal(lesion.brier)}.`,
      ),
  ];
}

function versionRow(card) {
  const onclick = () => {
    if (byId("token").reportValidity())
      report(byId("activation-result"), "Switching…", () => activate(card.version));
  };
  return [
    card.version,
    card.active
      ? "In use"
      : el(
          "button",
          { onclick, "aria-label": `Use this version: ${card.version}` },
          "Use this version",
        ),
    `${card.cases} ${SOURCES[card.source]}`,
    decimal(card.metrics.auc),
    decimal(card.metrics.brier),
  ];
}

async function retrain(form) {
  const [file] = form.elements.file.files;
  const card = await call(`train?${queryOf(form)}`, {
    ...(await upload(file)),
    token: byId("token").value.trim(),
  });
  await showModel();
  const why = card.reason?.replace(/To activate it anyway.*/, "To use it anyway, choose it below.");
  const outcome = card.active ? "is now in use." : `was saved, and is not in use. ${why}`;
  return [
    el("p", { class: "notice" }, `Version ${card.version} ${outcome}`),
    columnsNote(card.columns),
  ];
}

async function activate(version) {
  await call("models/active", {
    method: "PUT",
    body: JSON.stringify({ version }),
    token: byId("token").value.trim(),
  });
  show(byId("train-result"));
  await showModel();
  return el("p", { class: "notice" }, `Version ${version} is now in use.`);
}
