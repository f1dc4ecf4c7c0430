// The examination form, made from the active version's findings.

import { byId, el, show } from "../dom.js";
import { ageAt } from "./course.js";

const NOT_LEARNED = "Kept with the horse, but does not move this version's estimate.";

export function buildForm(findings) {
  const asked = [...findings.values()].filter(({ standsFor }) => !standsFor);
  const control = (finding) =>
    finding.levels ? graded(finding, findings.get(finding.rival)) : measured(finding);
  const section = (title) =>
    el(
      "section",
      { class: "card group" },
      el("h2", {}, title),
      asked.filter(({ group }) => group === title).map(control),
    );
  show(byId("findings"), [...new Set(asked.map(({ group }) => group))].map(section));
}

// Shows an examination's values, beside what was `known` before it.
export function fillForm(findings, exam, known) {
  for (const { name, rival, standsFor } of findings.values()) {
    const text = exam.values.get(name) ?? "";
    const earlier = known.find(({ finding }) => [name, rival].includes(finding.name));
    const unchecked = earlier ? "Not checked again" : "Not examined";
    for (const input of inputsOf(name)) {
      if (input.type === "radio") {
        input.checked = input.value === text && !exam.values.has(rival);
        input.classList.toggle("earlier", input.value === earlier?.text);
        if (!input.value) input.nextSibling.textContent = unchecked;
      } else {
        if (input.value.trim() !== text) input.value = text;
        if (!standsFor) input.placeholder = unchecked;
      }
    }
    if (!standsFor) {
      show(
        byId(`earlier-${name}`),
        earlier && [el("strong", {}, earlier.words), `, ${ageAt(exam, earlier)}`],
      );
    }
  }
}

// `messages` maps a finding's name to what is wrong with its value.
export function markFields(findings, messages) {
  for (const { name } of findings.values()) {
    byId(`problem-${name}`).textContent = messages.get(name) ?? "";
    for (const input of inputsOf(name)) input.ariaInvalid = messages.has(name) ? "true" : null;
  }
}

export function goToField(name) {
  const inputs = inputsOf(name);
  const input = inputs.find(({ checked }) => checked) ?? inputs[0];
  input.focus({ preventScroll: true });
  input.scrollIntoView({ block: "center" });
}

const inputsOf = (name) => [...document.getElementsByName(`finding-${name}`)];

const identity = (name) => ({ name: `finding-${name}`, "data-finding": name });

function graded(finding, standIn) {
  const { name, title, levels } = finding;
  const choice = ({ label, title }) =>
    el(
      "label",
      { class: label ? "choice" : "choice unexamined" },
      el("input", { type: "radio", value: label, ...identity(name) }),
      el("span", {}, title),
    );
  return el(
    "fieldset",
    { "aria-describedby": `earlier-${name}` },
    el("legend", {}, title),
    el(
      "div",
      { class: "choices" },
      [{ label: "" }, ...levels].map(choice),
      standIn &&
        el(
          "label",
          { class: "stand-in" },
          "or",
          numberInput(standIn, { "aria-label": standIn.label }),
          standIn.units[0],
        ),
    ),
    standIn && problemLine(standIn),
    footnotes(finding),
  );
}

function measured(finding) {
  const units = el("span", { class: "unit" }, finding.units.join(" or "));
  return el(
    "div",
    { class: "measurement" },
    el("label", {}, el("span", {}, `${finding.title} `, units), numberInput(finding)),
    el("div", {}, footnotes(finding)),
  );
}

function numberInput({ name, ranges, standsFor }, attributes) {
  // A phone's decimal keypad has no minus sign.
  const isPositive =
    ranges.some(({ minimum }) => minimum >= 0) && !ranges.some(({ minimum }) => minimum < 0);
  return el("input", {
    ...identity(name),
    inputmode: isPositive ? "decimal" : "text",
    maxlength: 20,
    "aria-describedby": `problem-${name} earlier-${standsFor ?? name}`,
    ...attributes,
  });
}

const problemLine = ({ name }) => el("p", { id: `problem-${name}`, class: "field-problem" });

const footnotes = (finding) => [
  problemLine(finding),
  el("p", { id: `earlier-${finding.name}`, class: "small" }),
  el("p", { class: "small" }, finding.remark),
  el("p", { class: "small" }, !finding.isLearned && NOT_LEARNED),
];
