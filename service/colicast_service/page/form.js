// The examination form, made from the findings' declaration in the OpenAPI schema.

import { byId, el } from "./dom.js";

export function groupsOf(findings) {
  const groups = new Map();
  const asked = Object.entries(findings).filter(([, finding]) => finding["x-group"]);
  for (const [name, finding] of asked.sort(([, a], [, b]) => a["x-step"] - b["x-step"])) {
    const control = finding["x-levels"] ? levels(name, finding) : measurement(name, finding);
    groups.set(finding["x-group"], [...(groups.get(finding["x-group"]) ?? []), control]);
  }
  return [...groups].map(([title, controls]) =>
    el("section", { class: "card group" }, el("h2", {}, title), controls),
  );
}

export function markProblems(form, problems) {
  for (const message of form.querySelectorAll(".field-problem")) {
    const name = message.id.replace("problem-", "");
    const problem = problems.find(({ loc }) => loc[1] === name);
    message.textContent = problem?.msg.replace(`${name}: `, "") ?? "";
    byId(`finding-${name}`).ariaInvalid = problem ? "true" : null;
  }
}

function levels(name, finding) {
  const choice = (value, title) =>
    el(
      "label",
      { class: value ? "choice" : "choice unexamined" },
      el("input", {
        type: "radio",
        name,
        value,
        ...(value ? {} : { checked: "", id: `finding-${name}` }),
      }),
      el("span", {}, title),
    );
  const remark = finding.description.slice(finding.title.length + 1).trim();
  return el(
    "fieldset",
    {},
    el("legend", {}, finding.title),
    choice("", "Not examined"),
    finding["x-levels"].map(({ label, title }) => choice(label, title)),
    remark && el("p", { class: "small" }, remark),
  );
}

function measurement(name, finding) {
  return el(
    "div",
    { class: "measurement" },
    el(
      "label",
      {},
      `${finding.title} `,
      el("span", { class: "unit" }, finding["x-units"].join(" or ")),
      el("input", {
        id: `finding-${name}`,
        name,
        inputmode: "decimal",
        maxlength: 20,
        placeholder: "Not examined",
        "aria-describedby": `problem-${name}`,
      }),
    ),
    el("p", { id: `problem-${name}`, class: "field-problem" }),
  );
}
