// Ask before the model is changed, and for the token that allows it.

import { byId, show } from "../dom.js";

const dialog = byId("change");
const [form, token, status] = ["change-form", "token", "change-status"].map(byId);

byId("change-cancel").onclick = () => dialog.close();

// Resolves to what `change(token)` does, or to nothing if the person cancels.
export function changeWithToken({ question, details, verb, isRisky, waiting }, change) {
  byId("change-title").textContent = question;
  byId("change-confirm").textContent = verb;
  byId("change-confirm").className = isRisky ? "danger" : "primary";
  show(byId("change-details"), details);
  say("");
  dialog.showModal();
  return new Promise((resolve, reject) => {
    dialog.onclose = () => resolve();
    form.onsubmit = async (event) => {
      event.preventDefault();
      say(waiting, "notice");
      // A change that was sent cannot be called back, so the dialog stays until it has ended.
      dialog.onclose = () => dialog.showModal();
      byId("change-controls").disabled = true;
      const ended = await change(token.value.trim()).then(
        (answer) => ({ answer }),
        (error) => ({ error }),
      );
      byId("change-controls").disabled = false;
      dialog.onclose = () => resolve();
      if (ended.error?.status === 401) {
        say("That token is not right. Nothing was changed.", "problem");
        token.focus();
        token.select();
        return;
      }
      dialog.close();
      if (ended.error) reject(ended.error);
      else resolve(ended.answer);
    };
  });
}

function say(text, kind = "") {
  status.textContent = text;
  status.className = kind;
}

// With no answer from the service, a change may have been made all the same.
export const whatFailed = ({ status, message }) =>
  status && status < 500
    ? `${message} Nothing was changed.`
    : `${message} The list of versions shows whether anything was changed.`;
