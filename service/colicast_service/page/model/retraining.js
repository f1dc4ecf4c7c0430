// Retraining: what a sheet holds, what to learn from it, and how the training ended.

import { byId, count, el } from "../dom.js";
import { checkVersion } from "../horse/version.js";
import { chooser } from "../sheets/chooser.js";
import { columnList, columnsToLearn } from "../sheets/columns.js";
import { headed, pane } from "../sheets/pane.js";
import {
  choicesInForce,
  faults,
  inWords,
  problemsOf,
  questions,
  questionsTitle,
} from "../sheets/reading.js";
import { changeWithToken, whatFailed } from "./token.js";
import { onVersions, showVersions } from "./versions.js";

const result = pane(byId("train-result"));
let sheet;
// The card of the training whose end is shown.
let shown;

export const takeCases = chooser(byId("train-chooser"), {
  prompt: "Choose your cases",
  aboutSeveral: "A training reads one. To learn from them all, put their rows in one sheet.",
  onOpen(chosen) {
    sheet = chosen;
    result.restart(`Reading ${sheet.name}…`);
    reread();
  },
});

// "Now in use" or "not in use" goes once it is no longer true.
onVersions((active) => {
  if (!shown || shown.active === (shown.version === active)) return;
  shown = null;
  result.restart();
});

// An evaluation reads the sheet as a training would, and changes nothing.
function reread() {
  shown = null;
  return result.update(async () => {
    const reading = await sheet.ask("evaluate");
    await checkVersion().catch(() => {});
    return () => beforeTraining(reading);
  });
}

function beforeTraining({ answer, refusal }) {
  const problems = refusal ? problemsOf(refusal) : [];
  const { columns } = answer ?? refusal;
  const redraw = () => result.update(async () => () => beforeTraining({ answer }));
  // With no version to evaluate, training is a way to get one.
  const mayTrain = answer || [404, 409].includes(refusal.status);
  return headed(
    sheet.name,
    answer
      ? `${count(answer.cases, "case")} to learn from`
      : (questionsTitle(problems) ?? "It cannot learn from this file yet"),
    answer
      ? [el("p", {}, outcomesOf(answer)), leftOut(answer), columnsToLearn(columns, sheet, redraw)]
      : [questions(problems, sheet, reread), faults(refusal, reread)],
    choicesInForce(sheet, reread),
    columns && columnList("train-columns", columns, problems, sheet, reread),
    mayTrain &&
      el(
        "div",
        { class: "actions" },
        el("button", { class: "primary", onclick: train }, "Retrain"),
      ),
  );
}

const outcomesOf = ({ outcomes: { lived, died } }) =>
  `${lived.toLocaleString("en")} lived, and ${died.toLocaleString("en")} died or were euthanized.`;

function leftOut({ rows, cases, skipped, other_exams: repeats }) {
  const others = rows - cases - skipped - repeats;
  const parts = [
    skipped > 0 && `${count(skipped, "row")} with no outcome`,
    repeats > 0 && count(repeats, "repeat examination"),
    others > 0 && count(others, "hidden or copied row"),
  ].filter(Boolean);
  const all = count(rows, "row");
  const text = parts.length ? `Of the ${all}, left out: ${parts.join(", ")}.` : "";
  return el("p", {}, text || `None of the ${all} is left out.`);
}

async function train() {
  const trained = sheet;
  const asking = {
    question: `Retrain on ${trained.name}?`,
    details: el(
      "p",
      {},
      "The new version goes into use only if it passes its checks, and you can always go back.",
    ),
    verb: "Retrain",
    waiting: "Training…",
  };
  let ending;
  try {
    const card = await changeWithToken(asking, async (token) =>
      (await trained.send("train", {}, { token })).json(),
    );
    if (!card) return;
    ending = () => afterTraining((shown = card), trained);
  } catch (refusal) {
    ending = () =>
      refusal.status === 422 && trained === sheet
        ? beforeTraining({ refusal })
        : headed(trained.name, "The training did not finish", failure(refusal), backButton());
  }
  await result.update(async () => {
    await showVersions();
    return ending;
  });
}

const failure = (refusal) => el("p", { class: "problem" }, whatFailed(refusal));

const backButton = () =>
  el("div", { class: "actions" }, el("button", { onclick: reread }, "Back to the sheet"));

const sentences = (texts, kind = "") => texts.map((text) => el("p", { class: kind }, text));

function afterTraining(card, { name, choices }) {
  const { active, reasons, previous } = card;
  const verdict = el("div", { class: "verdict" }, sentences(card.verdict));
  const comparison = previous && [
    el("h3", {}, "Old and new"),
    el("p", {}, previous.verdict, " ", previous.note),
    el("p", { class: "small" }, "The Brier score is the estimates' error, so lower is better."),
  ];
  const own = ownFindingsOf(card);
  return headed(
    `${name} · Version ${card.version}`,
    active ? "The new version is now in use" : "The new version was saved, and is not in use",
    // Figures can look fine on cases that are themselves at fault, so an objection comes first.
    active
      ? [verdict, el("h3", {}, "Why it went into use"), sentences(reasons), comparison]
      : [
          sentences(reasons, "problem"),
          el("details", {}, el("summary", {}, "Its figures on these cases"), verdict, comparison),
        ],
    el("h3", {}, `It learned from ${count(card.cases, "case")}`),
    leftOut(card),
    own.length > 0 && el("p", {}, `Beyond the public findings, it learned: ${own.join(", ")}.`),
    choices.length > 0 &&
      el("p", { class: "small" }, `Your choices: ${choices.map(inWords).join("; ")}.`),
    backButton(),
  );
}

// By the sheet's own headings.
function ownFindingsOf({ own_findings: own, columns }) {
  const names = new Set(own?.odds_ratios.map(({ finding }) => finding));
  return Object.keys(columns.read).filter((heading) => names.has(columns.read[heading]));
}
