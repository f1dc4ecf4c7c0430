// What each control of the examination does.

import { byId, keepingFocus, show } from "../dom.js";
import { courseOf } from "./course.js";
import { startEstimate } from "./estimate.js";
import { buildForm, fillForm, goToField } from "./form.js";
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
  undoClear,
} from "./open.js";
import { rescore, scoreAfresh, updateAfter } from "./outlook.js";
import { startRecord } from "./record.js";
import { checkVersion, onNewVersion, version } from "./version.js";

const KEY_PAUSE_MS = 300;
const TYPING_ENDS_MS = 4000;
const LOOK_AGAIN_MS = 30_000;

let typingEnds;

export function startExamination() {
  startEstimate(goTo);
  startRecord();
  onNewVersion(() => {
    buildForm(version.findings);
    byId("limits").textContent = `${version.limits} Version ${version.name}.`;
    showAfresh();
  });
  byId("findings").oninput = enterFinding;
  byId("findings").addEventListener("focusout", endTyping);
  byId("findings").addEventListener("keydown", ({ key }) => key === "Enter" && endTyping());
  byId("horse-name").oninput = enterName;
  byId("exam-time").onchange = enterTime;
  byId("exam-time").onblur = () => setTimeout(showForm, KEY_PAUSE_MS);
  byId("next-horse").onclick = move(openHorse, "horse-name");
  byId("examine-again").onclick = move(openExam, "tab-next");
  byId("clear").onclick = move(clearExam, "undo");
  byId("undo").onclick = move(undoClear, "clear");
  byId("drop-cleared").onclick = move(dropCleared, "horse-name");
  setInterval(lookAgain, LOOK_AGAIN_MS);
  document.addEventListener("visibilitychange", lookAgain);
}

export function showExamination() {
  showAfresh();
  lookAgain();
}

// Time passes, and someone may have retrained.
function lookAgain() {
  if (document.hidden) return;
  if (closeIfOver()) showAfresh();
  else showForm();
  // The version that the page has will do while the service cannot say which is active.
  if (version) checkVersion().catch(() => {});
}

const move = (action, focus) => () => {
  action();
  showAfresh();
  byId(focus)?.focus();
};

function goTo({ finding, exam }) {
  if (exam !== open.exam) {
    openExam(exam);
    showAfresh();
  }
  goToField(finding.name);
}

function enterFinding({ target }) {
  const { name, rival, levels } = version.findings.get(target.dataset.finding);
  setFinding(name, levels ? target.value : target.value.trim(), rival);
  open.typing = levels ? null : name;
  clearTimeout(typingEnds);
  typingEnds = setTimeout(endTyping, TYPING_ENDS_MS);
  showForm();
  rescore(levels ? 0 : KEY_PAUSE_MS);
}

// The pause lets the click that left the field land before a message moves the form.
function endTyping() {
  if (open.typing) updateAfter(KEY_PAUSE_MS);
  open.typing = null;
}

function enterName({ target }) {
  setName(target.value);
  showForm();
  updateAfter(KEY_PAUSE_MS);
}

function enterTime({ target }) {
  const time = new Date(target.value).getTime();
  if (time > Date.now()) show(byId("exam-hint"), "That time is still to come. Check the date.");
  else if (time) {
    setTime(time);
    showForm();
    rescore(KEY_PAUSE_MS);
  }
}

function showAfresh() {
  showForm();
  scoreAfresh();
}

function showForm() {
  keepingFocus(() => showHeading(move));
  if (!version) return;
  const known = courseOf(earlierExams(), version.findings).at(-1)?.known ?? [];
  fillForm(version.findings, open.exam, known);
}
