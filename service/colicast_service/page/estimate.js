// One horse's answer, in words and pictures.

import { byId, chance, el, percent, show } from "./dom.js";

export function showNoEstimate(headline, why, isProblem = false) {
  setHeadline(headline, isProblem && headline);
  show(byId("details"), el("p", { class: isProblem ? "problem" : "small" }, why));
}

export function showEstimate(answer, findings) {
  const p = answer.survival_probability;
  const [low, high] = answer.interval;
  const lesion = answer.surgical_lesion_probability;
  const inWords = (note) => note.replace(/^\w+/, (name) => findings[name].title);
  setHeadline(`${inTen(p)} such horses survived`, `${inTen(p)} survived · see why`);
  show(
    byId("details"),
    el(
      "div",
      { class: "scale", "aria-hidden": "true" },
      el("span", { class: "range", style: { left: percent(low), width: percent(high - low) } }),
      el("span", { class: "mark", style: { left: percent(p) } }),
    ),
    el(
      "p",
      { id: "interval" },
      el("strong", {}, chance(p)),
      `, with a 95% interval of ${chance(low)} to ${chance(high)}`,
    ),
    lesion !== null &&
      el(
        "p",
        { class: "lesion" },
        el("strong", {}, inTen(lesion)),
        " had a lesion that needed surgery",
      ),
    answer.notes.map((note) => el("p", { class: "notice small" }, `${inWords(note)}.`)),
    el("h3", {}, "Why"),
    reasons(answer.contributions, findings),
    answer.examine_next.length > 0 && [
      el("h3", {}, "Examine next"),
      el(
        "div",
        { class: "actions next" },
        answer.examine_next.map((name) => jumpTo(name, findings)),
      ),
    ],
  );
}

function setHeadline(text, glance) {
  byId("view-horse").classList.remove("stale");
  byId("headline").textContent = text;
  byId("glance").textContent = glance || "";
  byId("glance").hidden = !glance;
}

function inTen(p) {
  const tenths = Math.round(10 * p);
  return { 0: "Fewer than 1 in 10", 10: "More than 9 in 10" }[tenths] ?? `About ${tenths} in 10`;
}

function reasons(contributions, findings) {
  const sorted = Object.entries(contributions).sort(([, a], [, b]) => Math.abs(b) - Math.abs(a));
  const longest = Math.max(0.8, Math.abs(sorted[0][1]));
  const row = ([name, logOdds]) =>
    el(
      "li",
      {},
      el("span", {}, findings[name].title),
      el(
        "span",
        {
          class: "track",
          role: "img",
          "aria-label": `Odds of survival times ${Math.exp(logOdds).toFixed(2)}`,
        },
        el("span", {
          class: logOdds < 0 ? "bar worse" : "bar better",
          style: { width: `${(50 * Math.abs(logOdds)) / longest}%` },
        }),
      ),
    );
  const key = el("span", { class: "key" }, el("span", {}, "← worse"), el("span", {}, "better →"));
  return el(
    "ul",
    { class: "reasons" },
    el("li", { class: "small" }, el("span", {}, "Against the average case"), key),
    sorted.map(row),
  );
}

function jumpTo(name, findings) {
  const onclick = () => {
    byId(`finding-${name}`).focus({ preventScroll: true });
    byId(`finding-${name}`).scrollIntoView({ block: "center" });
  };
  return el("button", { type: "button", onclick }, findings[name].title);
}
