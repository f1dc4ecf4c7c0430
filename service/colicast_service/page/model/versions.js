// The version in use, every other one, and switching between them.

import { call, callBriefly, send } from "../api.js";
import { byId, count, download, el, show } from "../dom.js";
import { AS_A_REPORT, showReport } from "../sheets/report.js";
import { changeWithToken, whatFailed } from "./token.js";

const SOURCES = { bundled: "public", supplied: "supplied" };
let announce;
let latest;

// The listener gets the name of the version in use, each time that it is learned.
export function onVersions(listener) {
  announce = listener;
}

export async function showVersions() {
  show(byId("switch-result"));
  const request = (latest = callBriefly("models"));
  const { models, damaged, message } = await request.catch((error) => error);
  const card = models?.find(({ active }) => active);
  // The report too is there before anything is drawn, so that the page does not jump twice.
  const description = card ? await inUse(card) : el("h2", {}, "No version is in use");
  if (request !== latest) return;
  if (models) announce(card?.version);
  byId("in-use").hidden = !models;
  show(byId("in-use"), description);
  show(
    byId("versions"),
    models
      ? [
          damaged.map((text) => el("p", { class: "problem" }, text)),
          el("ul", { class: "versions" }, models.map(item)),
        ]
      : [
          el("p", { class: "problem" }, `The versions could not be loaded. ${message}`),
          el("button", { onclick: showVersions }, "Try again"),
        ],
  );
}

async function inUse(card) {
  const report = el("div");
  await showReport(report, reportOf(card), reportName(card));
  return [
    el("p", { class: "eyebrow" }, `Version ${card.version} · ${dateOf(card)}`),
    el("h2", {}, `The model in use learned from ${casesOf(card)}`),
    objectionsTo(card),
    report,
    el("p", { class: "small" }, card.limits),
  ];
}

const dateOf = ({ created }) =>
  new Date(created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
const casesOf = ({ cases, source }) => count(cases, `${SOURCES[source]} case`);
const isUnfit = (card) => card.objections.length > 0;
const objectionsTo = (card) => card.objections.map((text) => el("p", { class: "problem" }, text));
const reportOf = ({ version }) =>
  send(`models/${encodeURIComponent(version)}`, {
    ...AS_A_REPORT,
    signal: AbortSignal.timeout(15_000),
  });
const reportName = ({ version }) => `version-${version}.html`;

// No figures stand here but those of two versions on the same horses. Others cannot be compared.
function item(card) {
  const { version, active, previous } = card;
  const button = (text, onclick) =>
    el("button", { onclick, "aria-label": `${text}: ${version}` }, text);
  return el(
    "li",
    {},
    el(
      "h3",
      {},
      dateOf(card),
      " ",
      active && el("span", { class: "tag" }, "In use"),
      " ",
      isUnfit(card) && el("span", { class: "tag warning" }, "Failed its checks"),
    ),
    el("p", { class: "small" }, `Version ${version} · ${casesOf(card)}`),
    objectionsTo(card),
    previous && !isUnfit(card) && el("p", { class: "small" }, previous.verdict, " ", previous.note),
    el(
      "div",
      { class: "actions" },
      !active && button("Use this version", () => switchTo(card)),
      button("Report", () => downloadReport(card)),
    ),
  );
}

async function downloadReport(card) {
  try {
    download(await (await reportOf(card)).blob(), reportName(card));
  } catch ({ message }) {
    tell(`There is no report. ${message}`, "problem");
  }
}

async function switchTo(card) {
  const { version } = card;
  const asking = {
    question: isUnfit(card) ? "Use a version that failed its checks?" : `Use version ${version}?`,
    details: [
      objectionsTo(card),
      el("p", {}, `Every estimate will then come from the version of ${dateOf(card)}.`),
    ],
    verb: isUnfit(card) ? "Use it anyway" : "Use it",
    isRisky: isUnfit(card),
    waiting: "Switching…",
  };
  const body = JSON.stringify({ version });
  let ending = [`Version ${version} is now in use.`, "notice"];
  try {
    const change = (token) => call("models/active", { method: "PUT", body, token });
    if (!(await changeWithToken(asking, change))) return;
    announce(version);
  } catch (refusal) {
    ending = [whatFailed(refusal), "problem"];
  }
  await showVersions();
  tell(...ending);
}

function tell(text, kind) {
  const note = el("p", { class: kind, tabindex: -1 }, text);
  show(byId("switch-result"), note);
  note.focus();
}
