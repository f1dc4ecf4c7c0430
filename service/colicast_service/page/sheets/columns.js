// Each column of a sheet, what it is read as, and the way to change that.

import { el } from "../dom.js";
import { version } from "../horse/version.js";

const NOT_READ = "Not read";
const LEARN = "Learn it as a new finding";
const OF_THE_CASE = {
  id: "Id or name",
  case: "Case number",
  hospital_number: "Hospital number",
  name: "Horse's name",
  date: "Date",
  time: "Time of day",
  outcome: "Outcome",
  survived: "Survived (yes or no)",
  died: "Died (yes or no)",
  surgical_lesion: "Surgical lesion",
};

export const OUTCOMES = ["outcome", "survived", "died", "labels"];

export const hasOutcomes = ({ read }) =>
  Object.values(read).some((name) => OUTCOMES.includes(name));

function titleOf(name) {
  const finding = version?.findings.get(name);
  return finding?.label ?? finding?.title ?? OF_THE_CASE[name] ?? name;
}

// The columns that a training could be told to learn, as buttons that stay pressed.
export function columnsToLearn({ not_read: notRead }, sheet, redraw) {
  const learned = sheet.choices.filter(({ option }) => option === "learn");
  const headings = new Set([...notRead, ...learned.map(({ value }) => value)]);
  const button = (heading) => {
    const choice = learned.find(({ value }) => value === heading);
    const onclick = () => {
      if (choice) sheet.takeBack(choice);
      else sheet.choose({ title: LEARN, option: "learn", value: heading });
      redraw();
    };
    const attributes = { id: `learn ${heading}`, "aria-pressed": Boolean(choice), onclick };
    return el("button", { ...attributes, "aria-label": `Learn ${heading}` }, heading);
  };
  return (
    headings.size > 0 && [
      el("h3", {}, "Should it also learn from these columns?"),
      el(
        "p",
        { class: "small" },
        "Choose only what is known when the horse is examined. Each joins the examination form.",
      ),
      el("div", { class: "actions learn" }, [...headings].map(button)),
    ]
  );
}

// `id` is the list's own, so that the keyboard's place and the fold outlast a redrawing.
export function columnList(id, columns, problems, sheet, reread) {
  const read = new Map(Object.entries(columns.read));
  const headings = [...new Set([...read.keys(), ...columns.not_read])];
  const inDoubt = new Set(problems.map(({ loc }) => loc[1]));
  const row = (heading) => {
    const select = meanings(`${id} ${heading}`, read.get(heading), sheet, heading);
    select.onchange = () => {
      const [option, value] = select.value
        ? ["column", `${heading}=${select.value}`]
        : ["ignore", heading];
      sheet.choose({ title: select.selectedOptions[0].text, option, value });
      reread();
    };
    const mark = inDoubt.has(heading)
      ? el("span", { class: "tag warning" }, "In doubt")
      : columns.remembered.includes(heading) && el("span", { class: "tag" }, "Remembered");
    return el("li", {}, el("label", { for: select.id }, heading, " ", mark), select);
  };
  const words = columns.words.filter((word) => columns.remembered.includes(word));
  const list = el(
    "details",
    { id },
    el("summary", {}, `Columns: ${read.size} of ${headings.length} are read`),
    el("ul", { class: "columns" }, headings.map(row)),
    words.length > 0 && el("p", { class: "small" }, `Words remembered: ${words.join("; ")}`),
  );
  const before = document.getElementById(id);
  list.open = problems.length > 0 || Boolean(before?.contains(document.activeElement));
  return list;
}

function meanings(id, current, sheet, heading) {
  const findings = [...(version?.findings.keys() ?? [])];
  const others = Object.keys(OF_THE_CASE);
  const option = (name) => el("option", { value: name }, titleOf(name));
  const isLearned = sheet.choices.some((c) => c.option === "learn" && c.value === heading);
  const select = el(
    "select",
    { id },
    el("option", { value: "" }, NOT_READ),
    isLearned && el("option", { value: LEARN, disabled: "" }, LEARN),
    current && !isLearned && ![...findings, ...others].includes(current) && option(current),
    el("optgroup", { label: "Findings" }, findings.map(option)),
    el("optgroup", { label: "About the case" }, others.map(option)),
  );
  select.value = isLearned ? LEARN : (current ?? "");
  return select;
}
