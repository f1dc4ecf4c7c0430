// The sentences that the screen and the record share.

import { chance, count } from "../dom.js";
import { pointsBetween } from "./scoring.js";
import { when } from "./times.js";

export const NO_WEIGHT = "This version can make no estimate from these findings.";

export const TREND_LIMIT =
  "Pain relief and fluids can improve the findings without curing the cause.";

export function inTen(p) {
  const tenths = Math.round(10 * p);
  return { 0: "Fewer than 1 in 10", 10: "More than 9 in 10" }[tenths] ?? `About ${tenths} in 10`;
}

export const headlineOf = ({ survival }) => `${inTen(survival)} such horses survived`;

export const intervalOf = ({ interval: [low, high] }) =>
  `with a 95% interval of ${chance(low)} to ${chance(high)}`;

export const lesionOf = ({ lesion }) =>
  lesion !== null && `${inTen(lesion)} had a lesion that needed surgery.`;

export const reasonsKeyOf = ({ average }) =>
  `Starting from an average case's ${chance(average)}, the points that each finding added or took away as it was entered. Later ones add only what is new.`;

export const signed = (points) => (points > 0 ? `+${points}` : points < 0 ? `−${-points}` : "0");

export const surpriseOf = ({ points, isSurprise }) =>
  isSurprise &&
  (points > 0
    ? "worse than average, but milder than expected"
    : "better than average, but less good than expected");

// "Up 6 points since 01:20", from one scored step to a later one.
export function movement(from, to) {
  const time = when(from.exam.time);
  const setAside = (step) =>
    alarmsOf(step)
      .map(({ name }) => name)
      .join();
  // A rise might only mean that a finding is no longer counted.
  if (setAside(from) !== setAside(to)) return { sign: 0, words: `Not comparable with ${time}` };
  const points = pointsBetween(from.estimate.survival, to.estimate.survival);
  const size = `${points > 0 ? "Up" : "Down"} ${count(Math.abs(points), "point")}`;
  return { sign: Math.sign(points), words: `${points ? size : "No change"} since ${time}` };
}

export const alarmsOf = (step) => (step?.remarks ?? []).filter(({ isSetAside }) => isSetAside);

export const notesOf = (step) => (step.remarks ?? []).filter(({ isSetAside }) => !isSetAside);
