// A horse's record, as a page to print and as plain text to paste. Both come from the same parts.

import { byId, chance, el, show } from "../dom.js";
import { ageAt, checkedAt, strangersAt } from "./course.js";
import { nameOf, OUTCOMES } from "./kept.js";
import { dated, dayAndClock } from "./times.js";
import {
  alarmsOf,
  headlineOf,
  intervalOf,
  lesionOf,
  NO_WEIGHT,
  notesOf,
  reasonsKeyOf,
  signed,
  surpriseOf,
  TREND_LIMIT,
} from "./wording.js";

// `missing` says why there is no estimate, if the course could not be scored.
export function showRecord(horse, course, step, version, missing) {
  byId("record-actions").hidden = !step;
  const parts = step
    ? partsOf(horse, course, step, version, missing)
    : [{ kind: "title", title: nameOf(horse), lines: ["Nothing has been recorded yet."] }];
  const text = parts.map(asText).join("\n\n");
  show(byId("record"), parts.map(asSection));
  if (byId("record-text").value !== text) {
    byId("record-text").value = text;
    show(byId("copied"));
  }
}

export function startRecord() {
  byId("print").onclick = () => print();
  byId("copy").onclick = () => {
    const text = byId("record-text");
    text.closest("details").open = true;
    text.select();
    // navigator.clipboard is missing on a clinic's plain http:// address.
    show(byId("copied"), document.execCommand("copy") ? "Copied." : "Copy the selected text.");
  };
}

// A part is {kind, title, lines, rows}, and a row is [label, value, figure, aside].
function partsOf(horse, course, step, version, missing) {
  const { estimate } = step;
  const alarms = alarmsOf(step).map(({ text }) => text);
  const outcome = horse.outcome && `Outcome: ${OUTCOMES[horse.outcome]}`;
  return [
    {
      kind: "title",
      title: `${nameOf(horse)}: colic record`,
      lines: [
        [`Examined ${dated(step.exam.time)}`, `Case ${horse.id}`, outcome]
          .filter(Boolean)
          .join(" · "),
      ],
    },
    alarms.length > 0 && { kind: "alarm", title: "Warning", lines: alarms },
    {
      kind: "figure",
      title: estimate ? headlineOf(estimate) : "No estimate",
      lines: estimate
        ? [
            `Chance of survival ${chance(estimate.survival)}, ${intervalOf(estimate)}.`,
            lesionOf(estimate),
          ]
        : [missing ?? NO_WEIGHT],
    },
    {
      kind: "findings",
      title: "Findings and reasons",
      lines: [estimate && reasonsKeyOf(estimate), ...notesOf(step).map(({ text }) => text)],
      rows: step.known.map((seen) => findingRow(step, seen)),
    },
    (course.length > 1 || strangersAt(step).length > 0) && {
      kind: "course",
      title: "What was checked at each examination",
      lines: [TREND_LIMIT],
      rows: course.map(examRow),
    },
    {
      kind: "limits",
      title: "Limits",
      lines: [version.limits, `Colicast, model version ${version.name}, for every estimate here.`],
    },
  ]
    .filter(Boolean)
    .map((part) => ({ ...part, lines: part.lines.filter(Boolean) }));
}

function findingRow(step, seen) {
  const reason = step.estimate && step.reasons.find((reason) => reason.seen === seen);
  const aside = [
    ageAt(step.exam, seen),
    reason && surpriseOf(reason),
    step.estimate && !reason && "not counted",
  ];
  return [
    seen.finding.title,
    seen.words,
    reason && signed(reason.points),
    aside.filter(Boolean).join("; "),
  ];
}

function examRow(step) {
  const checked = [
    ...checkedAt(step).map(({ finding, words }) => `${finding.title}: ${words}`),
    ...strangersAt(step).map(([name, text]) => `${name}: ${text} (unknown to this version)`),
  ];
  const warning =
    alarmsOf(step).length > 0 && "A finding was not counted, and the outlook may be worse.";
  return [
    dayAndClock(step.exam.time),
    step.estimate ? chance(step.estimate.survival) : "no estimate",
    null,
    [`${checked.join("; ")}.`, warning].filter(Boolean).join(" "),
  ];
}

function asText({ title, lines, rows = [] }) {
  const line = ([label, value, figure, aside]) =>
    `- ${label}: ${value}${figure ? ` [${figure}]` : ""}${aside ? ` (${aside})` : ""}`;
  return [title, ...lines, ...rows.map(line)].join("\n");
}

function asSection({ kind, title, lines, rows }) {
  const item = ([label, value, figure, aside]) =>
    el(
      "li",
      {},
      el("span", {}, label),
      el("span", { class: "value" }, el("strong", {}, value), " ", aside && el("small", {}, aside)),
      figure && el("span", { class: "points" }, figure),
    );
  return el(
    "section",
    { class: `record-${kind}` },
    el(kind === "title" ? "h2" : "h3", {}, title),
    lines.map((line) => el("p", {}, line)),
    rows && el("ul", {}, rows.map(item)),
  );
}
