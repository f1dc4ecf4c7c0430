// Keeps the form, the estimate and the record in step with the open examination.

import { byId, keepingFocus, show } from "../dom.js";
import { courseOf } from "./course.js";
import { showEstimate, showNoEstimate, startEstimate } from "./estimate.js";
import { buildForm, fillForm, goToField, markFields } from "./form.js";
import { showHeading } from "./heading.js";
import {
  clearExam,
  closeIfOver,
  dropCleared,
  earlierExams,
  open,
  openExam,
  openHorse,
  setFinding,
  setName,
  setTime,
  shownExam,
  undoClear,
} from "./open.js";
import { showRecord, startRecord } from "./record.js";
import { canScore, score } from "./scoring.js";
import { when } from "./times.js";
import { activeVersion } from "./version.js";
import { alarmsOf } from "./wording.js";

// In milliseconds.
const KEY_PAUSE = 300;
const TYPING_ENDS = 4000;
const OLD_FIGURE_GOES = 2000;
const GIVE_UP = 8000;
const RETRY = 2000;
const LOOK_AGAIN = 30_000;

const EMPTY = {
  headline: "Enter what you have found.",
  why: "The estimate follows from the first finding on.",
  isQuiet: true,
};
const WAITING = { headline: "Waiting for the estimate…", why: "The service has not answered yet." };

let version;
let isVersionInDoubt = true;
// The finding whose number is being typed. It is not called wrong until that ends.
let typing = null;
let latest = 0;
const timers = {};

function schedule(name, work, delay) {
  clearTimeout(timers[name]);
  timers[name] = setTimeout(work, delay);
}

export function startExamination() {
  startEstimate();
  startRecord();
  byId("findings").oninput = enter;
  byId("findings").addEventListener("focusout", endTyping);
  byId("findings").addEventListener("keydown", ({ key }) => key === "Enter" && endTyping());
  byId("horse-name").oninput = ({ target }) => {
    setName(target.value);
    showForm();
    schedule("update", update, KEY_PAUSE);
  };
  byId("exam-time").onchange = enterTime;
  byId("exam-time").onblur = () => schedule("time", showForm, KEY_PAUSE);
  byId("next-horse").onclick = move(() => openHorse(), "horse-name");
  byId("examine-again").onclick = move(() => openExam(), "tab-next");
  byId("clear").onclick = move(clearExam, "undo");
  byId("undo").onclick = move(undoClear, "clear");
  byId("drop-cleared").onclick = move(dropCleared, "horse-name");
  setInterval(lookAgain, LOOK_AGAIN);
  document.addEventListener("visibilitychange", lookAgain);
}

// To be called when something else is open, and on arriving: the model may have changed meanwhile.
export function showExamination() {
  isVersionInDoubt = true;
  moved();
}

const move = (action, focus) => () => {
  action();
  moved();
  byId(focus)?.focus();
};

// The figure on screen is of another examination, so it goes at once.
function moved() {
  typing = null;
  withhold(WAITING);
  edited(0);
}

function enter({ target }) {
  const { name, rival } = version.findings.get(target.dataset.finding);
  typing = target.type === "radio" ? null : name;
  setFinding(name, typing ? target.value.trim() : target.value, rival);
  schedule("typing", endTyping, TYPING_ENDS);
  edited(typing ? KEY_PAUSE : 0);
}

function enterTime({ target }) {
  const time = new Date(target.value).getTime();
  if (time > Date.now()) show(byId("exam-hint"), "That time is still to come. Check the date.");
  else if (time) {
    setTime(time);
    edited(KEY_PAUSE);
  }
}

// The pause lets the click that left the field land before a message moves the form.
function endTyping() {
  if (!typing) return;
  typing = null;
  schedule("update", update, KEY_PAUSE);
}

function edited(delay) {
  latest++;
  showForm();
  showUnscoredRecord(WAITING.why);
  byId("view-horse").classList.add("stale");
  timers.oldFigure ??= setTimeout(() => withhold(WAITING), OLD_FIGURE_GOES);
  schedule("update", update, delay);
}

// Time passes, and someone may have retrained.
async function lookAgain() {
  if (document.hidden) return;
  if (closeIfOver()) return showExamination();
  showForm();
  const known = version;
  const active = await activeVersion(known, AbortSignal.timeout(GIVE_UP)).catch(() => known);
  if (active !== known) showExamination();
}

async function update() {
  const mine = ++latest;
  const signal = AbortSignal.timeout(GIVE_UP);
  try {
    if (isVersionInDoubt) {
      const active = await activeVersion(version, signal);
      if (mine !== latest) return;
      adopt(active);
    }
    const course = openCourse();
    if (!canScore(shownStep(course))) return withhold(EMPTY);
    const result = await score(course, shownStep(course), version, signal);
    if (mine === latest) present(result);
  } catch (error) {
    if (mine !== latest) return;
    const why = `${error.message} What you enter is kept, and the page keeps trying.`;
    withhold({ headline: "No estimate for now.", why, isProblem: true });
    isVersionInDoubt = true;
    schedule("update", update, RETRY);
  }
}

function adopt(active) {
  isVersionInDoubt = false;
  if (active === version) return;
  version = active;
  buildForm(version.findings);
  showForm();
  byId("limits").textContent = `${version.limits} Version ${version.name}.`;
}

function present({ course, problems }) {
  const step = shownStep(course);
  const alarms = alarmsOf(step).map(({ name, text }) => [name, text]);
  const refused = problems
    .filter(({ exam }) => exam === open.exam)
    .map(({ finding, cause }) => [finding.name, cause]);
  const marks = new Map([...alarms, ...refused]);
  if (marks.delete(typing)) {
    const why = "The estimate follows when the number is complete.";
    withhold(
      { headline: "Still typing…", why, fix: wayTo(version.findings.get(typing), open.exam) },
      marks,
    );
  } else if (problems.length) {
    const [{ finding, exam, cause }] = problems;
    const place = exam === open.exam ? "" : ` at ${when(exam.time)}`;
    withhold(
      {
        headline: `Check ${finding.title}${place}.`,
        why: cause,
        isProblem: true,
        fix: wayTo(finding, exam),
      },
      marks,
    );
  } else {
    settle(marks, () => showEstimate(course, step, version.findings));
    showRecord(open.horse, course, step, version);
  }
}

function wayTo({ name, title }, exam) {
  const go = () => {
    if (exam !== open.exam) move(() => openExam(exam))();
    goToField(name);
  };
  return { title, go };
}

function withhold(message, marks = new Map()) {
  settle(marks, () => showNoEstimate(message));
  showUnscoredRecord(`${message.headline} ${message.why}`);
}

function settle(marks, showCard) {
  clearTimeout(timers.oldFigure);
  delete timers.oldFigure;
  if (version) markFields(version.findings, marks);
  keepingFocus(showCard);
}

function showForm() {
  const { horse, exam } = open;
  const subject = [horse.name.trim(), shownExam() && when(shownExam().time)]
    .filter(Boolean)
    .join(" at ");
  byId("estimate-title").textContent = ["Chance of survival", subject].filter(Boolean).join(" · ");
  byId("glance-name").textContent = subject;
  byId("to-record").hidden = !shownExam();
  keepingFocus(() => showHeading(move));
  if (!version) return;

  fillForm(version.findings, exam, courseOf(earlierExams(), version.findings).at(-1)?.known ?? []);
}

function showUnscoredRecord(why) {
  if (!version) return;
  const course = openCourse();
  showRecord(open.horse, course, shownStep(course), version, why);
}

const openCourse = () => courseOf(open.horse.exams, version.findings);

const shownStep = (course) => course.find(({ exam }) => exam === shownExam());
