// Starts the three views and moves between them.

import { call } from "./api.js";
import { byId } from "./dom.js";
import { startExamination } from "./examination.js";
import { showModel, startModel } from "./model.js";
import { startSheet } from "./sheet.js";

const VIEWS = ["#horse", "#sheet", "#model"];

function fail(error) {
  byId("page-problem").textContent = error.message;
  byId("page-problem").hidden = false;
}

function route(onArrival) {
  const current = VIEWS.includes(location.hash) ? location.hash : VIEWS[0];
  for (const view of VIEWS) byId(`view-${view.slice(1)}`).hidden = view !== current;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === current ? "page" : null;
  }
  byId("page-problem").hidden = true;
  onArrival[current]?.().catch(fail);
}

// A sheet may be dropped anywhere. On the model's view it is for retraining.
function acceptDrops() {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    const form = byId(location.hash === "#model" ? "train-form" : "sheet-form");
    form.elements.file.files = event.dataTransfer.files;
    if (form.id === "sheet-form") {
      location.hash = "#sheet";
      form.requestSubmit();
    }
  });
}

try {
  const { components } = await call("openapi.json");
  const onArrival = {
    "#horse": startExamination(components.schemas.Horse.properties),
    "#model": showModel,
  };
  startSheet();
  startModel();
  acceptDrops();
  addEventListener("hashchange", () => route(onArrival));
  route(onArrival);
} catch (error) {
  fail(error);
}
