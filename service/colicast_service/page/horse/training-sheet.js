// The kept horses as a CSV that training reads: a row for each examination, with what was checked.

import { localIso } from "./times.js";

export function trainingSheet(horses) {
  const exams = horses.flatMap((horse) => horse.exams.map((exam) => ({ horse, ...exam })));
  const names = [...new Set(exams.flatMap(({ values }) => [...values.keys()]))];
  const rows = exams.map(({ horse, time, values }) => [
    horse.id,
    horse.name.trim(),
    localIso(time),
    ...names.map((name) => values.get(name) ?? ""),
    horse.outcome,
  ]);
  const headings = ["Case", "Name", "Exam time", ...names, "Outcome"];
  return [headings, ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("");
}

// A leading ' keeps a spreadsheet from running text as a formula. A signed number needs none.
function cell(text) {
  const isFormula = /^\s*[=@+-]/.test(text) && !/^[+-][\d.,]*$/.test(text);
  const safe = isFormula ? `'${text}` : text;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}
