// Scores a horse's whole course in one request, so that one version answers for all of it.

import { callBriefly } from "../api.js";

// Surgery is a treatment, and the service refuses a horse that has nothing else.
const isFinding = (name) => name !== "surgery";
const hasFinding = (known) => known.some(({ finding }) => isFinding(finding.name));

export const canScore = (step) => Boolean(step) && hasFinding(step.known);

// Returns {course, problems}. Each step that can be scored gains `estimate` and `remarks`, and the
// step `shown` its `reasons`. `problems` are the observations that were refused, with the `cause`.
export async function score(course, shown, version) {
  const steps = course.filter(canScore);
  const entered = inOrderOfEntry(shown.known, course);
  const stages = entered.map((_, i) => entered.slice(0, i + 1)).filter(hasFinding);
  const rows = [...steps.map(({ known }) => known), ...stages];
  const { predictions, problems } = await predict(rows, version);
  if (problems) return { course, problems };

  const scored = (step) => {
    const answer = predictions[steps.indexOf(step)];
    if (!answer) return step;
    const reasons = step === shown && reasonsOf(stages, predictions.slice(steps.length));
    return { ...step, estimate: estimateOf(answer), remarks: remarksOf(answer), reasons };
  };
  return { course: course.map(scored), problems: [] };
}

function inOrderOfEntry(known, course) {
  const names = course.flatMap(({ exam }) => [...exam.values.keys()]);
  const place = ({ finding }) =>
    names.findIndex((name) => [finding.name, finding.rival].includes(name));
  return known.toSorted((a, b) => place(a) - place(b));
}

async function predict(rows, version) {
  const query = new URLSearchParams({ version: version.name, explain: true });
  const named = (known) =>
    Object.fromEntries(known.map(({ finding, text }) => [finding.name, text]));
  try {
    return await callBriefly(`predict?${query}`, {
      method: "POST",
      body: JSON.stringify(rows.map(named)),
    });
  } catch (error) {
    const problems = (error.problems ?? []).flatMap(({ loc: [, row, name], cause, msg }) => {
      const seen = rows[row]?.find(({ finding }) => finding.name === name);
      return seen ? { ...seen, cause: cause ?? msg } : [];
    });
    if (!problems.length) throw error;
    return { problems };
  }
}

// Where no finding had any weight, the figure is the average case's and says nothing of this horse.
function estimateOf(answer) {
  if (!Object.keys(answer.contributions).some(isFinding)) return null;
  return {
    survival: answer.survival_probability,
    interval: answer.interval,
    average: averageOf(answer),
    lesion: answer.surgical_lesion_probability,
    examineNext: answer.examine_next,
  };
}

function remarksOf({ remarks = {}, set_aside: setAside = [] }) {
  return Object.entries(remarks).flatMap(([name, sentences]) =>
    sentences.map((text) => ({ name, text, isSetAside: setAside.includes(name) })),
  );
}

// A reason is the step that the estimate took when its finding was entered, so the reasons add up
// and agree with what the vet saw. The service's contributions compare with the average case
// instead, and have the other sign where a finding is bad, but milder than the others suggested.
function reasonsOf(stages, answers) {
  const path = [averageOf(answers[0]), ...answers.map((answer) => answer.survival_probability)];
  const contributions = new Map(Object.entries(answers.at(-1).contributions));
  return stages
    .flatMap((known, i) => {
      const seen = known.at(-1);
      const contribution = contributions.get(seen.finding.standsFor ?? seen.finding.name);
      const points = pointsBetween(path[i], path[i + 1]);
      return contribution === undefined
        ? []
        : { seen, points, isSurprise: points * contribution < 0 };
    })
    .sort((a, b) => Math.abs(b.points) - Math.abs(a.points));
}

const averageOf = ({ baseline }) => 1 / (1 + Math.exp(-baseline));

// Between the percentages as they are shown, so that the figures on the page add up.
export const pointsBetween = (from, to) => Math.round(100 * to) - Math.round(100 * from);
