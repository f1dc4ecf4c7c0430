// Show the service's own report of an audit, so that no table or plot is written twice.

import { download, el } from "./dom.js";

// The one place where text becomes markup. The service has escaped all that came from a sheet.
const rules = { createHTML: (html) => html };
const reports = window.trustedTypes?.createPolicy("report", rules) ?? rules;

export function audit(html, fileName) {
  const template = el("template");
  template.innerHTML = reports.createHTML(html);
  const part = (selector) => template.content.querySelector(selector);

  // The page's policy forbids a <style>. A shadow root keeps the report's rules to the report.
  const styles = new CSSStyleSheet();
  styles.replaceSync(part("style").textContent);
  const host = el("div");
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [styles];
  const more = el("details", {}, el("summary", {}, "The rest of the report"), part(".more"));
  root.append(...part("main").children, more);

  const onclick = () => download(new Blob([html], { type: "text/html" }), fileName);
  return [host, el("div", { class: "actions" }, el("button", { onclick }, "Download the report"))];
}
