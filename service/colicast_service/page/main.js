// Starts the views and moves between them.

import { byId } from "./dom.js";
import { showExamination, startExamination } from "./horse/examination.js";
import { loadHorses } from "./horse/kept.js";
import { showList, startList } from "./horse/list.js";
import { open, resume } from "./horse/open.js";
import { takeCases } from "./model/retraining.js";
import { showVersions } from "./model/versions.js";
import { showSheets, takeSheets } from "./sheets/view.js";

// Each view, and what to do on arriving at it.
const VIEWS = new Map([
  ["horse", showExamination],
  ["record", showExamination],
  ["horses", showList],
  ["sheet", showSheets],
  ["model", showVersions],
]);

const currentView = () => (VIEWS.has(location.hash.slice(1)) ? location.hash.slice(1) : "horse");

async function route() {
  const current = currentView();
  document.body.dataset.view = current;
  for (const view of VIEWS.keys()) byId(`view-${view}`).hidden = view !== current;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${current}` ? "page" : null;
  }
  byId("page-problem").hidden = true;
  try {
    await VIEWS.get(current)();
  } catch (error) {
    byId("page-problem").textContent = error.message;
    byId("page-problem").hidden = false;
  }
}

// A sheet may be dropped anywhere. On the model's view it is for retraining.
function acceptDrops() {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    if (currentView() === "model") return takeCases(event.dataTransfer.files);
    location.hash = "#sheet";
    takeSheets(event.dataTransfer.files);
  });
}

loadHorses(() => {
  const before = open.horse;
  resume();
  if (open.horse !== before) showExamination();
  showList();
});
resume();
startExamination();
startList();
acceptDrops();
addEventListener("hashchange", () => {
  scrollTo(0, 0);
  route();
});
route();
