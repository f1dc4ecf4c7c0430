// A horse's course: what was known of it at each examination.

import { duration } from "./times.js";
import { accepts, inWords } from "./version.js";

// One step for each examination: {exam, known}. `known` holds the latest observation of each
// finding, in the form's order. A finding that was not checked again keeps its earlier one.
export function courseOf(exams, findings) {
  let known = [];
  return exams.map((exam) => {
    const before = known;
    known = [...findings.values()].flatMap((finding) => {
      const text = exam.values.get(finding.name);
      if (text && accepts(finding, text))
        return { finding, text, words: inWords(finding, text), exam };
      return exam.values.has(finding.rival)
        ? []
        : before.filter((seen) => seen.finding === finding);
    });
    return { exam, known };
  });
}

export const checkedAt = ({ exam, known }) => known.filter((seen) => seen.exam === exam);

// "2 h 10 min earlier", or nothing for what was checked at this examination.
export const ageAt = (exam, seen) =>
  seen.exam === exam ? "" : `${duration((exam.time ?? Date.now()) - seen.exam.time)} earlier`;

// Each observation that differs from the step before, with the one it replaces, if any.
export function changesAt(step, previous) {
  const earlier = ({ name, rival }) =>
    previous.known.find(({ finding }) => [name, rival].includes(finding.name));
  return checkedAt(step)
    .map((now) => ({ now, before: earlier(now.finding) }))
    .filter(({ now, before }) => now.words !== before?.words);
}

// The values of an examination that another version's form took, and that this one cannot read.
export function strangersAt(step) {
  const read = checkedAt(step).map(({ finding }) => finding.name);
  return [...step.exam.values].filter(([name]) => !read.includes(name));
}
