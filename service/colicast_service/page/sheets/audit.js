// A sheet with outcomes: the verdict on the model, by group if wished, and the way to retrain.

import { el } from "../dom.js";
import { takeCases } from "../model/retraining.js";
import { OUTCOMES } from "./columns.js";
import { faults, problemsOf, questions } from "./reading.js";
import { AS_A_REPORT, showReport } from "./report.js";

// Of an evaluation's {answer} or {refusal}. The scores may have listed the bad rows already.
export function auditCard({ answer, refusal }, areBadRowsListed, sheet, reread) {
  const card = (...content) =>
    el(
      "section",
      { id: "audit", class: "card" },
      el("h2", {}, "Can we trust it on these horses?"),
      content,
    );
  if (answer) return card(audited(answer, sheet));
  const problems = problemsOf(refusal);
  if (problems[0].type === "no_outcomes") return null;
  if (refusal.badRows && areBadRowsListed) {
    return card(el("p", {}, "The verdict can be given once the rows above are put right."));
  }
  return card(questions(problems, sheet, reread), faults(refusal, reread));
}

function audited({ columns, model_version: version }, sheet) {
  const place = el("div");
  const groups = groupChoice(columns);
  groups.onchange = () => {
    const options = { version, ...(groups.value && { by: groups.value }) };
    showReport(place, sheet.send("evaluate", options, AS_A_REPORT), sheet.nameWith("audit.html"));
  };
  groups.onchange();
  const onclick = () => takeCases([sheet.file], sheet.choices);
  return [
    place,
    el(
      "div",
      { class: "onward" },
      el("label", { class: "beside" }, "Compare groups", groups),
      el("a", { class: "button", href: "#model", onclick }, "Retrain on this sheet"),
    ),
  ];
}

function groupChoice({ read, not_read: notRead }) {
  const telling = Object.entries(read)
    .filter(([, name]) => !["id", "date", "time", ...OUTCOMES].includes(name))
    .map(([heading]) => heading);
  return el(
    "select",
    {},
    el("option", { value: "" }, "All together"),
    Object.values(read).includes("date") && el("option", { value: "year" }, "By year"),
    [...notRead, ...telling].map((heading) => el("option", { value: heading }, `By ${heading}`)),
  );
}
