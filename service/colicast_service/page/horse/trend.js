// The estimate from one examination to the next, and the findings that changed.

import { chance, el, svg } from "../dom.js";
import { changesAt } from "./course.js";
import { clock, when } from "./times.js";
import { alarmsOf, movement, TREND_LIMIT } from "./wording.js";

// The share of the plot's width that one point's labels need.
const LABEL_WIDTH = 21;

export function trend(course, step, previous) {
  const scored = course.filter(({ estimate }) => estimate);
  if (scored.length < 2) return null;
  return el(
    "section",
    { id: "trend" },
    previous ? direction(movement(previous, step)) : el("h3", {}, "From this examination on"),
    plot(scored, step),
    previous && changes(changesAt(step, previous)),
    el("p", { class: "small" }, TREND_LIMIT),
  );
}

function direction({ sign, words }) {
  const arrow = el(
    "span",
    { class: sign > 0 ? "up" : "down", "aria-hidden": "true" },
    sign > 0 ? "▲ " : "▼ ",
  );
  return el("h3", {}, sign !== 0 && arrow, words);
}

function changes(changed) {
  const row = ({ now, before }) =>
    el(
      "li",
      {},
      `${now.finding.title}: `,
      before ? `${before.words} → ` : "",
      el("strong", {}, now.words),
      !before && ", first checked",
    );
  return changed.length
    ? el("ul", { class: "changes" }, changed.map(row))
    : el("p", {}, "No finding has changed.");
}

// Positions are percentages, so the plot takes the card's width and its text the reader's size.
function plot(steps, shown) {
  const [start, end] = [steps[0].exam.time, steps.at(-1).exam.time];
  const across = ({ exam }) => 11 + (78 * (exam.time - start)) / (end - start || 1);
  const x = (step) => `${across(step)}%`;
  const y = (p) => `${82 - 66 * p}%`;
  const height = ({ estimate }) => y(estimate.survival);
  const figure = (step) => chance(step.estimate.survival) + (alarmsOf(step).length ? "?" : "");

  const labelled = [];
  for (const step of [shown, steps[0], ...steps.toReversed()]) {
    if (labelled.every((other) => Math.abs(across(other) - across(step)) >= LABEL_WIDTH))
      labelled.push(step);
  }
  const spoken = steps.map((step) => `${figure(step)} at ${when(step.exam.time)}`).join(", ");
  return svg(
    "svg",
    { class: "trend-plot", role: "img", "aria-label": `Trend: ${spoken}` },
    [0, 1].map((p) => svg("line", { class: "grid", x1: 0, x2: "100%", y1: y(p), y2: y(p) })),
    steps.slice(1).map((step, i) =>
      svg("line", {
        class: "curve",
        x1: x(steps[i]),
        y1: height(steps[i]),
        x2: x(step),
        y2: height(step),
      }),
    ),
    steps.map((step) =>
      svg("circle", {
        class: alarmsOf(step).length ? "doubtful" : "",
        cx: x(step),
        cy: height(step),
        r: step === shown ? 6 : 3.5,
      }),
    ),
    labelled.map((step) => [
      svg("text", { class: "figure", x: x(step), y: height(step), dy: -10 }, figure(step)),
      svg("text", { x: x(step), y: "98%" }, clock(step.exam.time)),
    ]),
  );
}
