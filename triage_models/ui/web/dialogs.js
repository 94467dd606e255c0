/** Questions that must be answered before anything else, and brief notices. */

import { button, fill, h } from "./dom.js";

const NOTICE_LASTS = 8000;
let queue = Promise.resolve();
let withdraw;

// A tap on a notice puts it away, and does not reach the field that it hides.
export const notices = h(".notice", { "aria-live": "polite", onclick: () => fill(notices) });
export const dialog = h("dialog", { "aria-labelledby": "question", closedby: "none" });

/** Resolves to the `value` of the choice tapped, or to undefined on Escape. Questions wait their turn. */
export function question({ title, body, choices, dismissible = true }) {
  let answer;
  const answered = new Promise((resolve) => (answer = resolve));
  const asked = () =>
    new Promise((closed) => {
      let chosen;
      const choose = (choice) => (event) => {
        // The second tap of a double tap was meant for whatever opened the question.
        if (event?.detail > 1) return;
        chosen = choice;
        dialog.close();
        // The close event waits for a frame, and a tablet may sleep before one comes.
        answer(choice.value);
      };
      const buttons = choices.map((choice) => button(choice.main ? ".main" : "", choice.label, choose(choice)));
      // The focus starts on the title, so that keys meant for the next field cannot press a choice.
      fill(
        dialog,
        h("h2", { id: "question", tabindex: -1, autofocus: !body?.querySelector?.("[autofocus]") }, title),
        body,
        h(".choices", {}, buttons),
      );
      dialog.setAttribute("closedby", dismissible ? "closerequest" : "none");
      dialog.onclose = () => {
        if (!chosen && !dismissible) return dialog.showModal();
        fill(dialog);
        answer();
        closed();
      };
      withdraw = choose({});
      dialog.showModal();
    });
  queue = queue.then(asked);
  return answered;
}

export const tell = (title, body) => question({ title, body, choices: [{ label: "Close", main: true }] });

/** Closes the open question unanswered. */
export const withdrawQuestion = () => withdraw?.();

let expiry;

export function notify(text, action, lasts = NOTICE_LASTS) {
  clearTimeout(expiry);
  fill(notices, text && h("span", {}, text), action);
  expiry = setTimeout(() => fill(notices), lasts);
}
