// The view of sheets. A file is scored as soon as it is chosen, and audited if it has outcomes.

import { byId, el } from "../dom.js";
import { checkVersion, version } from "../horse/version.js";
import { auditCard } from "./audit.js";
import { chooser } from "./chooser.js";
import { columnList, hasOutcomes } from "./columns.js";
import { headed, pane } from "./pane.js";
import { choicesInForce, faults, problemsOf, questions, questionsTitle } from "./reading.js";
import { badRows, downloadButton, eachHorse, scoredTitle, SHOWN_FIELDS } from "./scores.js";

const result = pane(byId("sheet-result"));
let open = {};

export const takeSheets = chooser(byId("sheet-chooser"), {
  prompt: "Choose a sheet",
  aboutSeveral: "Each is scored by itself.",
  onOpen(sheet) {
    open = { sheet };
    result.restart(`Reading ${sheet.name}…`);
    reread();
  },
});

// What is shown may be the work of a version that has since been replaced.
export async function showSheets() {
  if (!open.version) return;
  await checkVersion();
  if (open.version !== version.name) reread();
}

const reread = () => result.update(() => read(open));

async function read(current) {
  const { sheet } = current;
  const { answer, refusal } = await sheet.ask("predict", { fields: SHOWN_FIELDS });
  await checkVersion().catch(() => {});
  if (refusal) return () => refused(refusal, sheet);
  current.version = answer.model_version;
  const isAudited = !answer.doubts.length && (current.wantsAudit || hasOutcomes(answer.columns));
  const evaluation = isAudited && (await sheet.ask("evaluate", { version: current.version }));
  return () => scored(answer, evaluation, sheet);
}

function refused(refusal, sheet) {
  const problems = problemsOf(refusal);
  return headed(
    sheet.name,
    questionsTitle(problems) ?? "This file was not scored",
    questions(problems, sheet, reread),
    faults(refusal, reread),
    choicesInForce(sheet, reread),
    refusal.columns && columnList("sheet-columns", refusal.columns, problems, sheet, reread),
  );
}

function scored(answer, evaluation, sheet) {
  const { doubts, model_version: scorer } = answer;
  // An audit also reads the dates.
  const { columns } = evaluation.answer ?? answer;
  const bad = badRows(answer);
  const asked = questions(doubts, sheet, reread);
  return [
    headed(
      `${sheet.name} · Version ${scorer}`,
      scoredTitle(answer),
      asked.length > 0
        ? [el("p", {}, "Say what these words mean, and the rest will follow."), asked]
        : bad,
      downloadButton(sheet, scorer),
      choicesInForce(sheet, reread),
      columnList("sheet-columns", columns, doubts, sheet, reread),
      !evaluation && !doubts.length && columns.not_read.length > 0 && offerToAudit(),
    ),
    evaluation && auditCard(evaluation, Boolean(bad), sheet, reread),
    eachHorse(answer),
  ];
}

function offerToAudit() {
  const onclick = () => {
    open.wantsAudit = true;
    reread();
  };
  return el(
    "p",
    { class: "small offer" },
    "Does one of the unread columns say what became of each horse?",
    el("button", { onclick }, "Audit the model on it"),
  );
}
