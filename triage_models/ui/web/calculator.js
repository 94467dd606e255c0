/** Keeps the result on screen true to the values on screen, or visibly stale. */

import { askWhichPatient, bedBar } from "./beds.js";
import { dialog, notify, withdrawQuestion } from "./dialogs.js";
import { button, h, say } from "./dom.js";
import { buildForm } from "./form.js";
import { copy, heading } from "./note.js";
import { resultPanel } from "./result.js";
import { ask, isConnected, onConnectionChange, Refused } from "./server.js";
import { openSheet } from "./sheet.js";
import { currentBed, eraseExpired, isUnattended, touch } from "./ward.js";

const RETRY_AFTER = 2000;
const WATCH_EVERY = 5000;

export function calculator(site, link) {
  let page, sheet, form;
  // The last answer, and the request now on its way. Each knows the request's text as its `key`.
  let answered, pending;
  let isUnreachable = false;
  let isAskingWho = false;

  const beds = bedBar(update);
  const panel = resultPanel(link, [
    button(
      "",
      "Copy to note",
      withNote((note) => copy(`${heading(sheet.form, sheet.bed)}\n${note.text}`)),
    ),
    button(
      "",
      "Print",
      withNote(() => print()),
    ),
  ]);
  const workspace = h("main.workspace", {}, h(".form"), panel.element);
  const element = h(".calculator", { hidden: true }, beds.element, workspace);

  const blank = (sentence) => ({ state: "incomplete", sentence, about: sheet.form.about });

  function request() {
    const entries = Object.entries(sheet.bed.entries);
    const pick = (field) => Object.fromEntries(entries.map(([name, entry]) => [name, entry[field]]));
    return { calculator: page, values: pick("text"), units: pick("unit") };
  }

  const isCurrent = (exchange) => exchange?.key === JSON.stringify(request());

  function staleness() {
    if (isUnreachable || !isConnected()) return "No connection: not up to date";
    if (Object.keys(sheet.bed.drafts).length) return "Not up to date: finish the entry";
    return isCurrent(answered) ? "" : "Updating…";
  }

  function rebuild() {
    const opened = (sheet = openSheet(site, page, update));
    const old = workspace.firstChild;
    answered = pending = null;
    form = buildForm(sheet);
    // Scrolling lays the page out, so it comes before the changes.
    workspace.scrollTop = 0;
    panel.reset(blank(""));
    old.replaceWith(form.element);
    // Text that a reload caught half typed is on screen, so it counts.
    if (!isAskingWho) Object.keys(opened.bed.drafts).forEach(opened.commit);
  }

  function update() {
    if (!page) return;
    if (sheet?.bed !== currentBed() || sheet.page !== page) rebuild();
    if (!isAskingWho && !isCurrent(answered) && !isCurrent(pending)) send();
    beds.show();
    withFocusHeldStill(() => form.show(answered?.answer.fields, answered?.asked));
    panel.markStale(isAskingWho ? "" : staleness());
  }

  function send() {
    const asked = request();
    const exchange = (pending = { asked, key: JSON.stringify(asked) });
    exchange.done = ask("answer", exchange.key)
      .catch((error) =>
        error instanceof Refused ? { ...blank(`No risk is shown. ${error.message}`), state: "error" } : null,
      )
      .then((answer) => {
        if (pending !== exchange) return;
        isUnreachable = !answer;
        if (!answer) setTimeout(() => pending === exchange && retry(), RETRY_AFTER);
        else {
          pending = null;
          if (page && isCurrent(exchange)) {
            answered = { ...exchange, answer };
            panel.show(answer);
          }
        }
        update();
      });
  }

  function retry() {
    pending = null;
    if (answered && isConnected()) answered.key = null;
    update();
  }

  /** A message that appears above the field being typed in must not move it. */
  function withFocusHeldStill(change) {
    const focused = form.element.contains(document.activeElement) && document.activeElement;
    const top = focused && focused.getBoundingClientRect().top;
    change();
    const moved = focused && focused.getBoundingClientRect().top - top;
    if (!moved) return;
    const scroller = getComputedStyle(workspace).overflowY === "auto" ? workspace : form.element;
    scroller.scrollTop += moved;
  }

  function withNote(use) {
    return async () => {
      await pending?.done;
      if (staleness() || !answered?.answer.note) notify("There is no up-to-date result yet.");
      else use(answered.answer.note);
    };
  }

  /** Returns whether the screen had been left alone for so long that it now asks who this is. */
  function watch() {
    if (eraseExpired()) {
      // An open question may name the patient who has just been erased.
      withdrawQuestion();
      update();
    }
    if (!page || isAskingWho || !isUnattended()) return false;
    isAskingWho = true;
    withdrawQuestion();
    rebuild();
    panel.reset(blank("No risk is shown until you say which patient this is."));
    update();
    askWhichPatient().then(() => {
      isAskingWho = false;
      sheet = null;
      if (!watch()) update();
    });
    return true;
  }

  // A tablet's timers stop while it sleeps, so the first touch checks the clock too.
  for (const type of ["pointerdown", "keydown"]) {
    element.addEventListener(type, (event) => (watch() ? event.preventDefault() : isAskingWho || touch()), true);
  }
  // On a tablet, a tap on a button or on empty space does not take the focus from a box by itself.
  addEventListener(
    "click",
    (event) => {
      const field = document.activeElement.closest(".field");
      if (!field || field.contains(event.target) || dialog.open) return;
      document.activeElement.blur();
    },
    true,
  );
  setInterval(watch, WATCH_EVERY);
  document.addEventListener("visibilitychange", watch);
  onConnectionChange(retry);
  addEventListener("beforeprint", () => {
    if (page) say(panel.printed, `${heading(sheet.form, sheet.bed)}\n${answered?.answer.note?.inputs ?? ""}`);
  });
  addEventListener("afterprint", () => say(panel.printed, ""));

  /** `name` is null on a page that is no calculator. Returns a promise if an answer is on its way. */
  function open(name) {
    if (name === page) return;
    page = name;
    sheet = name ? sheet : null;
    pending = null;
    element.hidden = !name;
    if (!watch()) update();
    return pending?.done;
  }

  return { element, open };
}
