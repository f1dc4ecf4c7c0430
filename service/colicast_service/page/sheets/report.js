// Show the service's own report of an audit, so that no table or plot is written twice.

import { download, el, show } from "../dom.js";

export const AS_A_REPORT = { headers: { Accept: "text/html" } };

// The one place where text becomes markup. The service has escaped all that came from a sheet.
const rules = { createHTML: (html) => html };
const reports = window.trustedTypes?.createPolicy("report", rules) ?? rules;

const latest = new WeakMap();

// Fills `place` with the report that `request` resolves to, unless a later one was asked for.
export async function showReport(place, request, fileName) {
  latest.set(place, request);
  place.ariaBusy = true;
  if (!place.firstChild) show(place, el("p", { class: "small" }, "Loading the report…"));
  const nodes = await request
    .then(async (response) => report(await response.text(), fileName))
    .catch(({ message }) => el("p", { class: "problem" }, `There is no report. ${message}`));
  if (latest.get(place) !== request) return;
  place.ariaBusy = null;
  show(place, nodes);
}

// The verdict, the notes and the comparisons are in view, and the rest is folded.
function report(html, fileName) {
  const template = el("template");
  template.innerHTML = reports.createHTML(html);
  const part = (selector) => template.content.querySelector(selector);

  // The page's policy forbids a <style>. A shadow root keeps the report's rules to the report.
  const styles = new CSSStyleSheet();
  styles.replaceSync(part("style").textContent);
  const host = el("div");
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [styles];
  const folded = ["main > h2", "main > .plots", "main > .plots + .table", ".more"].map(part);
  const fold = el("details", {}, el("summary", {}, "Plots and figures"), folded);
  root.append(...part("main").children, fold);

  const onclick = () => download(new Blob([html], { type: "text/html" }), fileName);
  return [host, el("div", { class: "actions" }, el("button", { onclick }, "Download the report"))];
}
