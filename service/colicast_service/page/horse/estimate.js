// The estimate's card, and its gist in the bar that shows while the card is out of sight.

import { byId, chance, el, percent, show } from "../dom.js";
import { ageAt } from "./course.js";
import { goToField } from "./form.js";
import { trend } from "./trend.js";
import {
  alarmsOf,
  headlineOf,
  intervalOf,
  lesionOf,
  movement,
  NO_WEIGHT,
  notesOf,
  reasonsKeyOf,
  signed,
  surpriseOf,
} from "./wording.js";

const REASONS_SHOWN = 6;

// Leads to a `field`, which is {finding, exam}.
let goTo;

export function startEstimate(goToAnyField) {
  goTo = goToAnyField;
  const card = byId("estimate");
  // The style sheet needs the card's height to let its foot scroll into sight before it sticks.
  new ResizeObserver(() => card.style.setProperty("--height", `${card.offsetHeight}px`)).observe(
    card,
  );
  const follow = (entries) =>
    byId("glance").classList.toggle("needless", entries.at(-1).intersectionRatio > 0.99);
  new IntersectionObserver(follow, { threshold: 0.99 }).observe(byId("gist"));
}

// `field` is the one that has to change, if any.
export function showNoEstimate({ headline, why, isProblem = false, isQuiet = false, field }) {
  const onclick = field && (() => goTo(field));
  showGist(headline, []);
  showGlance(!isQuiet && headline, isProblem, onclick);
  show(
    byId("details"),
    el("p", { class: isProblem ? "problem" : "small" }, why),
    field && el("button", { id: "fix", onclick }, `Go to ${field.finding.title}`),
  );
}

export function showEstimate(course, step, findings) {
  const { estimate } = step;
  const alarms = alarmsOf(step);
  const previous = course.slice(0, course.indexOf(step)).findLast(({ estimate }) => estimate);
  showGist(estimate ? headlineOf(estimate) : "No estimate.", alarms);
  showGlance(gistOf(step, previous, findings), alarms.length > 0);
  const sentences = notesOf(step).map(({ text }) => el("p", {}, text));
  const notes = sentences.length > 0 && el("div", { class: "notice small notes" }, sentences);
  if (!estimate) return show(byId("details"), el("p", {}, NO_WEIGHT), notes);
  show(
    byId("details"),
    scale(estimate),
    el(
      "p",
      { id: "interval" },
      el("strong", {}, chance(estimate.survival)),
      `, ${intervalOf(estimate)}`,
    ),
    el("p", { class: "lesion" }, lesionOf(estimate)),
    notes,
    trend(course, step, previous),
    examineNext(estimate.examineNext.map((name) => findings.get(name))),
    reasons(step),
  );
}

function gistOf(step, previous, findings) {
  const { estimate } = step;
  const figure = estimate ? `${chance(estimate.survival)} chance` : "No estimate";
  const setAside = new Set(alarmsOf(step).map(({ name }) => findings.get(name).title));
  if (setAside.size) return `${figure} · ${[...setAside].join(", ")} not counted: may be worse`;
  return `${figure} · ${estimate && previous ? movement(previous, step).words : "See why"}`;
}

function showGist(headline, alarms) {
  setText(byId("headline"), headline);
  setText(byId("alarm"), alarms.map(({ text }) => text).join(" "));
}

// A screen reader speaks at every write to these, even of the same text.
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function showGlance(text, isProblem, go = goToCard) {
  show(byId("glance-text"), text);
  Object.assign(byId("glance"), { hidden: !text, onclick: go });
  byId("glance").classList.toggle("urgent", isProblem);
}

function goToCard() {
  byId("estimate").focus({ preventScroll: true });
  byId("outlook").scrollIntoView();
}

function scale({ survival, interval: [low, high] }) {
  return el(
    "div",
    { class: "scale", "aria-hidden": "true" },
    el("span", { class: "range", style: { left: percent(low), width: percent(high - low) } }),
    el("span", { class: "mark", style: { left: percent(survival) } }),
  );
}

function reasons({ exam, estimate, reasons }) {
  const longest = Math.max(10, ...reasons.map(({ points }) => Math.abs(points)));
  const row = (reason) => {
    const { seen, points } = reason;
    const aside = [ageAt(exam, seen), surpriseOf(reason)].filter(Boolean).join("; ");
    const bar = el("span", {
      class: points < 0 ? "bar lowers" : "bar raises",
      style: { width: `${(50 * Math.abs(points)) / longest}%` },
    });
    return el(
      "li",
      {},
      el("span", {}, `${seen.finding.title}: `, el("strong", {}, seen.words)),
      el("span", { class: "track" }, points !== 0 && bar),
      el("span", { class: "points" }, signed(points)),
      aside && el("small", {}, aside),
    );
  };
  const list = (some) => el("ul", { class: "reasons" }, some.map(row));
  const rest = reasons.slice(REASONS_SHOWN);
  const wasOpen = byId("more-reasons")?.parentNode.open;
  return [
    el("h3", {}, "Why"),
    el("p", { class: "small key" }, reasonsKeyOf(estimate)),
    list(reasons.slice(0, REASONS_SHOWN)),
    rest.length > 0 &&
      el(
        "details",
        wasOpen ? { open: "" } : {},
        el("summary", { id: "more-reasons" }, `${rest.length} more`),
        list(rest),
      ),
  ];
}

function examineNext(findings) {
  const button = ({ name, title }) =>
    el("button", { id: `next-${name}`, onclick: () => goToField(name) }, title);
  return (
    findings.length > 0 && [
      el("h3", {}, "Examine next"),
      el("div", { class: "actions next" }, findings.map(button)),
    ]
  );
}
