// Keeps the estimate and the record in step with the open examination, however the service behaves.

import { byId, keepingFocus } from "../dom.js";
import { courseOf } from "./course.js";
import { showEstimate, showNoEstimate } from "./estimate.js";
import { markFields } from "./form.js";
import { open, shownExam } from "./open.js";
import { showRecord } from "./record.js";
import { canScore, score } from "./scoring.js";
import { when } from "./times.js";
import { checkVersion, version } from "./version.js";
import { alarmsOf } from "./wording.js";

const OLD_FIGURE_GOES_MS = 2000;
const RETRY_MS = 2000;

const EMPTY = {
  headline: "Enter what you have found.",
  why: "The estimate follows from the first finding on.",
  isQuiet: true,
};
const WAITING = { headline: "Waiting for the estimate…", why: "The service has not answered yet." };
const TYPING = {
  headline: "Still typing…",
  why: "The estimate follows when the number is complete.",
};

let latest = 0;
let nextUpdate;
let oldFigureGoes;

// After a change of findings. The old figure is dimmed, and goes if no new one comes soon.
export function rescore(delay) {
  latest++;
  showUnscoredRecord(WAITING.why);
  byId("view-horse").classList.add("stale");
  oldFigureGoes ??= setTimeout(() => withhold(WAITING), OLD_FIGURE_GOES_MS);
  updateAfter(delay);
}

// After a change of horse, examination or version. The old figure goes at once.
export function scoreAfresh() {
  withhold(WAITING);
  rescore(0);
}

export function updateAfter(delay) {
  clearTimeout(nextUpdate);
  nextUpdate = setTimeout(update, delay);
}

async function update() {
  const mine = ++latest;
  try {
    if (!version) return await checkVersion();
    const course = openCourse();
    if (!canScore(shownStep(course))) return withhold(EMPTY);
    const result = await score(course, shownStep(course), version);
    if (mine === latest) present(result);
  } catch (error) {
    if (mine !== latest) return;
    const why = `${error.message} What you enter is kept, and the page keeps trying.`;
    withhold({ headline: "No estimate for now.", why, isProblem: true });
    updateAfter(RETRY_MS);
    // The version may have been deleted.
    if (version) checkVersion().catch(() => {});
  }
}

function present({ course, problems }) {
  const step = shownStep(course);
  const alarms = alarmsOf(step).map(({ name, text }) => [name, text]);
  const refused = problems
    .filter(({ exam }) => exam === open.exam)
    .map(({ finding, cause }) => [finding.name, cause]);
  const marks = new Map([...alarms, ...refused]);
  if (marks.delete(open.typing)) {
    withhold(
      { ...TYPING, field: { finding: version.findings.get(open.typing), exam: open.exam } },
      marks,
    );
  } else if (problems.length) {
    const [field] = problems;
    const place = field.exam === open.exam ? "" : ` at ${when(field.exam.time)}`;
    const headline = `${field.finding.title}${place} needs checking.`;
    withhold({ headline, why: field.cause, isProblem: true, field }, marks);
  } else {
    settle(marks, () => showEstimate(course, step, version.findings));
    showRecord(open.horse, course, step, version);
  }
}

function withhold(message, marks = new Map()) {
  settle(marks, () => showNoEstimate(message));
  showUnscoredRecord(`${message.headline} ${message.why}`);
}

function settle(marks, showCard) {
  clearTimeout(oldFigureGoes);
  oldFigureGoes = null;
  byId("view-horse").classList.remove("stale");
  if (version) markFields(version.findings, marks);
  keepingFocus(showCard);
}

function showUnscoredRecord(why) {
  if (!version) return;
  const course = openCourse();
  showRecord(open.horse, course, shownStep(course), version, why);
}

const openCourse = () => courseOf(open.horse.exams, version.findings);

const shownStep = (course) => course.find(({ exam }) => exam === shownExam());
