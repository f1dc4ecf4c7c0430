// The horses that this browser keeps. Each has its own key, so two tabs can follow two horses.
//
// A horse is {id, name, outcome, exams, cleared}, with its examinations in order of time.
// An examination is {id, time, edited, values}. `values` maps each finding that was checked
// then to its label, or to the number as it was typed.

import { byId } from "../dom.js";

const PREFIX = "colicast.horse.";

export const OUTCOMES = { lived: "Lived", died: "Died", euthanized: "Euthanised" };

export const horses = new Map();

export const newHorse = () => ({ id: `C-${randomId()}`, name: "", outcome: "", exams: [] });

export const newExam = () => ({ id: randomId(), time: null, edited: null, values: new Map() });

export const nameOf = (horse) => horse.name.trim() || "Unnamed horse";

export const lastSeen = (horse) => horse.exams.at(-1)?.time;

export function keep(horse) {
  if (!horse.name && !horse.exams.length && !horse.cleared) return forget(horse);
  horses.set(horse.id, horse);
  const text = JSON.stringify(horse, (key, value) => (key === "values" ? [...value] : value));
  withStorage(() => localStorage.setItem(PREFIX + horse.id, text));
}

export function forget(horse) {
  horses.delete(horse.id);
  withStorage(() => localStorage.removeItem(PREFIX + horse.id));
}

// `onChange` is called when another tab has changed a horse.
export function loadHorses(onChange) {
  withStorage(() => Object.entries(localStorage).forEach(([key, text]) => load(key, text)));
  addEventListener("storage", ({ key, newValue }) => {
    if (key === null) horses.clear();
    else load(key, newValue);
    onChange();
  });
  // A page that comes back from the browser's cache has missed those events.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}

// A browser's storage may be full or switched off. The page then warns, and works from memory.
export function withStorage(work) {
  try {
    return work();
  } catch {
    byId("not-kept").hidden = false;
  }
}

function load(key, text) {
  if (!key.startsWith(PREFIX)) return;
  const horse = JSON.parse(text, (key, value) => (key === "values" ? new Map(value) : value));
  if (horse) horses.set(horse.id, horse);
  else horses.delete(key.slice(PREFIX.length));
}

// crypto.randomUUID is missing on a clinic's plain http:// address.
function randomId() {
  const [bits] = crypto.getRandomValues(new BigUint64Array(1));
  return bits.toString(36).toUpperCase().padStart(13, "0");
}
