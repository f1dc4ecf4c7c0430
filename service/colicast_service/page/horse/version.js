// The active version of the model: its name, its limits and its findings.

import { callBriefly } from "../api.js";

export let version;
let announce;

export function onNewVersion(listener) {
  announce = listener;
}

export async function checkVersion() {
  const { version: name, limits } = await callBriefly("models/active");
  if (name === version?.name) return;
  const { properties } = await callBriefly(`models/${encodeURIComponent(name)}/findings`);
  // Another check may have got there first.
  if (name === version?.name) return;
  version = { name, limits, findings: findingsOf(properties) };
  announce();
}

// By name, in the order of an examination. A measurement that stands for a graded finding follows
// it, and each is the other's `rival`: a horse has one of the two.
function findingsOf(properties) {
  const all = Object.entries(properties).map(([name, schema]) => ({
    name,
    title: schema.title,
    group: schema["x-group"],
    step: schema["x-step"],
    remark: schema["x-remark"],
    levels: schema["x-levels"],
    units: schema["x-units"] ?? [],
    ranges: schema.anyOf ?? [],
    standsFor: schema["x-stands-for"],
    isLearned: schema["x-learned"] !== false,
  }));
  const ordered = all
    .filter(({ standsFor }) => !standsFor)
    .sort((a, b) => a.step - b.step)
    .flatMap((finding) => {
      const standIn = all.find(({ standsFor }) => standsFor === finding.name);
      if (!standIn) return finding;
      return [
        { ...finding, rival: standIn.name },
        { ...standIn, rival: finding.name, title: finding.title, label: standIn.title },
      ];
    });
  return new Map(ordered.map((finding) => [finding.name, finding]));
}

export const accepts = ({ levels }, text) => !levels || levels.some(({ label }) => label === text);

// "Pale pink", or "101.3 °F": where a finding has two units, the range tells which is meant.
export function inWords({ title, levels, units, ranges }, text) {
  if (levels) return levels.find(({ label }) => label === text).title;
  const number = Number(text.replace(",", "."));
  const range = ranges.findIndex(({ minimum, maximum }) => minimum <= number && number <= maximum);
  const unit = units[units.length > 1 ? range : 0];
  if (!unit || title.endsWith(` ${unit}`) || Number.isNaN(number)) return text;
  return unit === "%" ? `${text}%` : `${text} ${unit}`;
}
