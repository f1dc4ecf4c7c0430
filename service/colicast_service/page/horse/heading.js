// What stands above the form: the horses being followed, the open one and its examinations.

import { byId, el, show } from "../dom.js";
import { horses, lastSeen, nameOf } from "./kept.js";
import { open, openExam, openHorse, shownExam } from "./open.js";
import { duration, HOUR, localIso, MINUTE, when } from "./times.js";

const FOLLOWED_FOR = 48 * HOUR;

// `move(action)` makes the handler of a button that opens something else.
export function showHeading(move) {
  const { horse, exam } = open;
  const isNext = !exam.values.size;
  const tab = (id, isCurrent, action, ...text) =>
    el("button", { id, class: "tab", "aria-current": isCurrent, onclick: move(action) }, ...text);
  const horseTab = (other) =>
    tab(
      `tab-${other.id}`,
      other === horse,
      () => openHorse(other),
      el("span", {}, nameOf(other)),
      " ",
      el("small", {}, status(other)),
    );
  const examTab = (other) =>
    tab(`tab-${other.id}`, other === exam, () => openExam(other), when(other.time));

  show(byId("horse-tabs"), followed().map(horseTab));
  show(
    byId("exam-tabs"),
    horse.exams.map(examTab),
    isNext && tab("tab-next", true, () => {}, "New"),
  );
  byId("next-horse").disabled = !horses.has(horse.id);
  byId("examine-again").disabled = byId("clear").disabled = isNext;
  byId("cleared").hidden = !horse.cleared;
  byId("cleared-time").textContent = horse.cleared ? when(horse.cleared.time) : "";
  byId("exam-hint").textContent = hint(horse, exam);
  byId("horse-name").value = horse.name;
  showSubject(horse, shownExam());
  if (document.activeElement !== byId("exam-time")) {
    byId("exam-time").value = localIso(exam.time ?? Date.now()).slice(0, 16);
  }
}

// The estimate says whose it is, because the heading scrolls out of sight.
function showSubject(horse, exam) {
  const subject = [horse.name.trim(), exam && when(exam.time)].filter(Boolean).join(" at ");
  show(byId("estimate-title"), "Chance of survival", subject && ` · ${subject}`);
  show(byId("glance-name"), subject);
  byId("to-record").hidden = !exam;
}

// By name, so that a horse keeps its place from one round to the next.
function followed() {
  const isFollowed = (horse) => !horse.outcome && Date.now() - lastSeen(horse) < FOLLOWED_FOR;
  return [...new Set([...[...horses.values()].filter(isFollowed), open.horse])].sort(
    (a, b) => a.name.localeCompare(b.name) || a.id.localeCompare(b.id),
  );
}

function status(horse) {
  const age = Date.now() - lastSeen(horse);
  return !horse.exams.length ? "new" : age < MINUTE ? "just now" : `${duration(age)} ago`;
}

function hint({ exams }, exam) {
  if (exam.values.size && exam !== exams.at(-1)) {
    return `You are correcting the examination of ${when(exam.time)}.`;
  }
  if (exams.every((other) => other === exam)) return "Saved as you go, in this browser only.";
  return "Enter what you check again. The rest is carried forward.";
}
