// Keeps the estimate in step with the form.

import { call } from "./api.js";
import { byId } from "./dom.js";
import { showEstimate, showNoEstimate } from "./estimate.js";
import { groupsOf, markProblems } from "./form.js";

const TYPING_PAUSE_MS = 300;

// Returns the function to call on arriving at this view: the model may have changed meanwhile.
export function startExamination(findings) {
  const form = byId("findings");
  form.append(...groupsOf(findings));
  // A phone drops a tab that is out of sight, so the findings are kept in the tab's history.
  for (const [name, value] of Object.entries(history.state ?? {})) {
    if (form.elements[name]) form.elements[name].value = value;
  }
  let latest = 0;
  let timer;
  let limitsVersion;

  async function showLimits(version) {
    if (version === limitsVersion) return;
    const card = await call(`models/${version}`);
    byId("limits").textContent = card.limits;
    limitsVersion = card.version;
  }

  async function update() {
    const mine = ++latest;
    const horse = Object.fromEntries([...new FormData(form)].filter(([, value]) => value.trim()));
    history.replaceState(horse, "");
    if (Object.keys(horse).every((name) => name === "surgery")) {
      markProblems(form, []);
      showNoEstimate(
        "Enter what you have found.",
        "The estimate follows from the first finding on.",
      );
      return;
    }
    try {
      const answer = await call("predict?explain=true", {
        method: "POST",
        body: JSON.stringify(horse),
      });
      if (mine !== latest) return;
      markProblems(form, []);
      showEstimate(answer, findings);
      // The estimate stands even when the store cannot give the card.
      showLimits(answer.model_version).catch(() => {});
    } catch (error) {
      if (mine !== latest) return;
      const problems = error.problems ?? [];
      const title = findings[problems[0]?.loc[1]]?.title;
      markProblems(form, problems);
      if (title)
        showNoEstimate(
          `Check the ${title.toLowerCase()}.`,
          error.message.replace(/^\w+: /, ""),
          true,
        );
      else showNoEstimate("No estimate.", error.message.replace(/^body: /, ""), true);
    }
  }

  function updateAfter(delay) {
    latest++;
    byId("view-horse").classList.add("stale");
    clearTimeout(timer);
    timer = setTimeout(update, delay);
  }

  function showName(name) {
    byId("estimate-title").textContent = name
      ? `${name}: chance of survival`
      : "Chance of survival";
  }

  form.addEventListener("input", ({ target }) => {
    if (target.id === "horse-name") showName(target.value.trim());
    else updateAfter(target.type === "radio" ? 0 : TYPING_PAUSE_MS);
  });
  form.addEventListener("reset", () => {
    showName("");
    updateAfter(0);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("glance").addEventListener("click", () => byId("estimate").scrollIntoView());
  return () => Promise.all([update(), showLimits("active")]);
}
