// The horse and the examination that this tab has open, and every change to them.
// An examination joins its horse with its first finding, so an empty one is never kept.

import { horses, keep, newExam, newHorse, withStorage } from "./kept.js";
import { MINUTE } from "./times.js";

// After this long, what is typed is a new examination and no longer a correction.
const EXAM_ENDS_AFTER = 20 * MINUTE;
const KEY = "colicast.open";

// `typing` names the finding whose number is being typed. It is not called wrong until that ends.
export const open = { horse: null, exam: null, touched: 0, typing: null };

// The examination that the estimate is of: the open one or, while that is empty, the last.
export const shownExam = () => (open.exam.values.size ? open.exam : open.horse.exams.at(-1));

export function earlierExams() {
  const { horse, exam } = open;
  if (exam.values.size) return horse.exams.slice(0, horse.exams.indexOf(exam));
  return horse.exams.filter(({ time }) => time <= (exam.time ?? Infinity));
}

// Finds the same place again after a reload, or after the kept horses have changed.
export function resume() {
  const stored = () => withStorage(() => JSON.parse(sessionStorage.getItem(KEY))) ?? {};
  const { horse, exam, touched } = open.horse ? place() : stored();
  const kept = horses.get(horse) ?? newHorse();
  moveTo(
    kept,
    kept.exams.find(({ id }) => id === exam),
    touched,
  );
  closeIfOver();
}

export function openHorse(horse = newHorse()) {
  const last = horse.exams.at(-1);
  moveTo(horse, last, last?.edited);
  closeIfOver();
}

// With no argument, this starts the horse's next examination.
export const openExam = (exam) => moveTo(open.horse, exam);

export function closeIfOver() {
  const isOver = open.exam.time !== null && Date.now() - open.touched > EXAM_ENDS_AFTER;
  if (isOver) openExam();
  return isOver;
}

export function setName(name) {
  open.horse.name = name;
  keep(open.horse);
}

export function setFinding(name, text, rival) {
  const { values } = open.exam;
  values.delete(rival);
  if (text) values.set(name, text);
  else values.delete(name);
  save();
}

export function setTime(time) {
  open.exam.time = time;
  save();
}

// What was cleared stays with the horse, so that it can be brought back after a reload too.
export function clearExam() {
  const { horse, exam } = open;
  horse.cleared = exam;
  horse.exams = horse.exams.filter((other) => other !== exam);
  keep(horse);
  openExam();
}

export function undoClear() {
  openExam(open.horse.cleared);
  dropCleared();
  save();
}

export function dropCleared() {
  delete open.horse.cleared;
  keep(open.horse);
}

function save() {
  const { horse, exam } = open;
  exam.edited = Date.now();
  exam.time ??= exam.edited;
  horse.exams = [...new Set([...horse.exams, exam])]
    .filter(({ values }) => values.size)
    .sort((a, b) => a.time - b.time);
  keep(horse);
  openExam(exam);
}

function moveTo(horse, exam = newExam(), touched = Date.now()) {
  Object.assign(open, { horse, exam, touched, typing: null });
  withStorage(() => sessionStorage.setItem(KEY, JSON.stringify(place())));
}

const place = () => ({ horse: open.horse.id, exam: open.exam.id, touched: open.touched });
