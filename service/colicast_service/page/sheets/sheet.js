// One file, and the choices that say how to read it. They end with it.

import { send } from "../api.js";

// The options that not every operation takes.
const TAKEN_BY = { learn: ["train"], exams: ["train", "evaluate"], hidden: ["train", "evaluate"] };

export class Sheet {
  #content;

  // Each choice is the API's {title, option, value}.
  constructor(file, choices = []) {
    this.file = file;
    this.choices = choices;
  }

  get name() {
    return this.file.name;
  }

  // "export-scored.xlsx", for a download.
  nameWith(ending) {
    return `${this.name.replace(/\.\w+$/, "")}-${ending}`;
  }

  // A choice replaces an earlier one about the same thing.
  choose(choice) {
    const others = this.choices.filter((other) => matter(other) !== matter(choice));
    this.choices = [...others, choice];
  }

  takeBack(choice) {
    this.choices = this.choices.filter((other) => other !== choice);
  }

  async send(path, options = {}, request = {}) {
    const query = new URLSearchParams(options);
    for (const { option, value } of this.choices) {
      if (TAKEN_BY[option]?.includes(path) ?? true) query.append(option, value);
    }
    // Read once, so that a download is of what was shown even if the file is then edited.
    this.#content ??= this.file.arrayBuffer().catch(() => {
      throw new Error(`${this.name} cannot be opened. Choose it again.`);
    });
    // As a form field, a .json file too is read as a table, and an empty one is refused.
    const body = new FormData();
    body.append("file", new Blob([await this.#content]));
    return send(`${path}?${query}`, { ...request, method: "POST", body });
  }

  // Resolves to {answer} or {refusal}.
  ask(path, options) {
    return this.send(path, options)
      .then(async (response) => ({ answer: await response.json() }))
      .catch((refusal) => ({ refusal }));
  }
}

// The heading, or the "Heading:word", that a choice is about. Some are about the whole sheet.
export function subjectOf({ option, value }) {
  if (option === "ignore" || option === "learn") return value;
  if (option === "column" || option === "word") return value.slice(0, value.lastIndexOf("="));
  return null;
}

const matter = (choice) => subjectOf(choice) ?? `=${choice.option}`;
