// Where files are chosen. Of several, one is open at a time, and each keeps its own choices.

import { count, el, show } from "../dom.js";
import { Sheet } from "./sheet.js";

// Fills `place` and returns `take(files, choices)`. `onOpen` gets the sheet that is now open.
export function chooser(place, { prompt, aboutSeveral, onOpen }) {
  const input = el("input", { type: "file", multiple: "", hidden: "" });
  const offers = el("div");
  let open;

  function take(files, choices) {
    const sheets = [...files].map((file) => new Sheet(file, choices));
    const [before, [first]] = [open, sheets];
    const isMended = !choices && before?.name === first.name && before.choices.length > 0;
    if (sheets.length > 1) showTabs(sheets);
    else show(offers, isMended && offerToRepeat(first.file, before.choices));
    onOpen((open = first));
  }

  function showTabs(sheets) {
    const tabs = sheets.map((sheet, i) => {
      const onclick = () => {
        tabs.forEach((tab, other) => (tab.ariaCurrent = String(other === i)));
        onOpen((open = sheet));
      };
      return el("button", { class: "tab", "aria-current": i === 0, onclick }, sheet.name);
    });
    show(
      offers,
      el("p", {}, `You chose ${sheets.length} files. ${aboutSeveral}`),
      el("div", { class: "tabs", role: "group", "aria-label": "Files" }, tabs),
    );
  }

  const offerToRepeat = (file, choices) =>
    el(
      "p",
      { class: "notice offer" },
      `You made ${count(choices.length, "choice")} for the last file of this name.`,
      el("button", { onclick: () => take([file], choices) }, "Use the same again"),
    );

  input.onchange = () => {
    if (input.files.length) take(input.files);
    // Otherwise choosing the same file, once it is mended, would be no change.
    input.value = "";
  };
  const button = el(
    "button",
    { class: "drop", onclick: () => input.click() },
    el("strong", {}, prompt),
    el("span", { class: "small" }, "or drop it here: Excel, LibreOffice, CSV, JSON or Parquet"),
  );
  show(place, button, input, offers);
  return take;
}
