// How a sheet is being read: its doubts, its faults, and the choices in force.
// After each change to the sheet's choices, `reread` is called.

import { Refusal } from "../api.js";
import { count, el } from "../dom.js";
import { subjectOf } from "./sheet.js";

const NO_FINDINGS =
  "No column is named as a finding. Say below what each one holds, or start from the template.";

const isDoubt = ({ choices }) => choices?.length > 0;

export const problemsOf = (refusal) => refusal.problems ?? [{ loc: [], msg: refusal.message }];

export function questionsTitle(problems) {
  const doubts = problems.filter(isDoubt).length;
  return doubts ? `${count(doubts, "question")} about this sheet` : null;
}

export function questions(problems, sheet, reread) {
  return problems.filter(isDoubt).map(({ loc: [, heading], cause, choices }) => {
    const button = (choice) => {
      const onclick = () => {
        sheet.choose({ ...choice, heading });
        reread();
      };
      return el("button", { onclick }, choice.title);
    };
    return el(
      "fieldset",
      { class: "question" },
      el("legend", {}, heading && el("strong", {}, heading), " ", capitalised(cause)),
      el("div", { class: "actions" }, choices.map(button)),
    );
  });
}

// What no button can settle.
export function faults(refusal, reread) {
  const problems = problemsOf(refusal).filter((problem) => !isDoubt(problem));
  const isInARow = ({ loc }) => typeof loc[1] === "number";
  const inRows = problems.filter(isInARow);
  const listed = new Set(inRows.map(({ loc }) => loc[1])).size;
  const { badRows, status } = refusal;
  const mayPass = refusal instanceof Refusal && !(status < 500);
  return [
    problems
      .filter((problem) => !isInARow(problem))
      .map(({ type, msg }) =>
        el("p", { class: "problem" }, type === "no_findings" ? NO_FINDINGS : capitalised(msg)),
      ),
    listed > 0 &&
      badRowList(
        badRows ? `${count(badRows, "row")} to correct` : "Rows to correct",
        inRows.map(({ id, msg }) => [id, msg]),
        badRows > listed &&
          `These are the first ${listed}. Scoring the sheet, under Sheets, lists them all.`,
      ),
    mayPass && el("div", { class: "actions" }, el("button", { onclick: reread }, "Try again")),
  ];
}

export function badRowList(title, rows, remark) {
  const item = ([id, text]) => el("li", {}, id && el("strong", {}, id), " ", capitalised(text));
  return [
    el("h3", {}, title),
    el("p", { class: "small" }, "Put them right in your sheet, and choose it again. ", remark),
    el("ul", { class: "problem bad-rows", tabindex: 0, "aria-label": title }, rows.map(item)),
  ];
}

export function choicesInForce(sheet, reread) {
  const item = (choice) => {
    const onclick = () => {
      sheet.takeBack(choice);
      reread();
    };
    const text = inWords(choice);
    const undo = el("button", { onclick, "aria-label": `Undo ${text}` }, "Undo");
    return el("li", {}, el("span", {}, text), undo);
  };
  return (
    sheet.choices.length > 0 && [
      el("h3", {}, "Your choices for this file"),
      el("ul", { class: "in-force" }, sheet.choices.map(item)),
    ]
  );
}

const OF_THE_WHOLE = {
  codes: "Numbers under any graded finding",
  sheet: "The sheet to read",
  hidden: "Rows that count",
  exams: "Several rows of one case",
};

export const inWords = (choice) => `${labelOf(choice)}: ${choice.title}`;

function labelOf(choice) {
  const { option, heading } = choice;
  const subject = subjectOf(choice);
  if (option === "word") return `${heading}, “${subject.slice(heading.length + 1)}”`;
  return subject ?? OF_THE_WHOLE[option] ?? option;
}

const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
