/** Keeps the result on screen true to the values on screen, or visibly stale. */

import { answerKeeper, isUpToDate, stateOf } from "./answers.js";
import { askWhichPatient, bedBar } from "./beds.js";
import { board } from "./board.js";
import { dialog, notify, tell, withdrawQuestion } from "./dialogs.js";
import { afterPaint, button, fill, h, say, set } from "./dom.js";
import { foldedList } from "./fold.js";
import { buildForm } from "./form.js";
import { copy, heading } from "./note.js";
import { resultPanel } from "./result.js";
import { isConnected, NO_CONNECTION, onConnectionChange } from "./server.js";
import { openSheet } from "./sheet.js";
import { isLost, saveNow, ward } from "./storage.js";
import { trendTable } from "./trend.js";
import { currentBed, eraseExpired, isUnattended, touch } from "./ward.js";

const WATCH_EVERY = 5000;
// How long the rest of the page stands back for an answer that is on its way.
const ROUND_TRIP = 100;

export function calculator(site, link) {
  let page, sheet, form;
  // The exchange whose answer the result panel holds.
  let drawn;
  let isAskingWho = false;
  // An answer can arrive between a press and its click.
  let aimedAt;

  const view = {
    isBoard: false,
    show(isBoard) {
      view.isBoard = isBoard;
      if (!watch()) update();
    },
  };
  // A draft for an input that this version lacks could never be finished.
  for (const { drafts } of ward.beds) for (const name in drafts) if (!site.fields[name]) delete drafts[name];
  const answers = answerKeeper(site, updateFigureFirst);
  const beds = bedBar(site, view);
  const everyone = board(site, () => view.show(false));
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
  const steps = foldedList("", "next steps");
  panel.steps.append(steps.element);
  const workspace = h("main.workspace", {}, h(".form"), panel.element);
  const element = h(".calculator", { hidden: true }, beds.element, workspace, everyone.element);

  const blank = (sentence) => ({ state: "incomplete", sentence, about: sheet.form.about });

  function staleness() {
    const { bed } = sheet;
    if (!isConnected()) return NO_CONNECTION;
    if (stateOf(bed).failure) return stateOf(bed).failure;
    const [unfinished] = Object.keys(bed.drafts);
    if (unfinished) return `Not up to date: finish the entry for ${site.fields[unfinished].label}`;
    return isUpToDate(bed) ? "" : "Updating…";
  }

  /** Puts the current bed on this page's form. */
  function seat() {
    // Scrolling lays the page out, so it comes before the changes.
    workspace.scrollTop = 0;
    // Keys that were meant for the last patient must not reach this one.
    if (form?.element.contains(document.activeElement)) sheet.leave();
    if (sheet?.page !== page) {
      sheet = openSheet(site, page, update, updateFigureFirst);
      form = buildForm(sheet);
      workspace.firstChild.replaceWith(form.element);
    }
    sheet.bed = currentBed();
    form.reset();
    panel.reset(blank(""));
    steps.close();
    showSteps([]);
    drawn = undefined;
  }

  function showSteps(all) {
    steps.show(all.map(({ reason, text }) => `${reason}: ${text}`));
    set(panel.steps, { hidden: !all.length });
  }

  function showResult(answered) {
    const answer = answered?.answer;
    if (answered !== drawn) {
      // Another calculator's figure is not this one's, but its warnings are still this patient's.
      const isOwn = answered?.asked.calculator === page;
      if (isAskingWho) panel.reset(blank("No risk is shown until you say which patient this is."));
      else panel.show(isOwn ? answer : { ...blank(""), floor: answer?.floor });
      showSteps(answer?.nextSteps ?? []);
      drawn = answered;
    }
    const worse = answer?.trend?.direction === "worse" && answer.trend.words;
    const isExample = sheet.bed.isExample;
    say(panel.change, [isExample && "Fictional example, not a patient.", worse].filter(Boolean).join(" "));
    set(panel.change.dataset, { direction: worse ? "worse" : isExample ? "example" : "" });
    panel.markStale(isAskingWho ? "" : staleness());
  }

  const isSeated = () => sheet?.bed === currentBed() && sheet.page === page;

  function showFigure() {
    const bed = currentBed();
    // The request goes first, and the page is drawn while it is on its way.
    bed.page = page;
    answers.refresh(bed);
    if (!isSeated()) seat();
    showResult(isAskingWho ? null : stateOf(bed).answered);
  }

  const rest = afterPaint(() => {
    if (!page) return;
    const { bed } = sheet;
    const { answered, pending } = stateOf(bed);
    form.advance();
    const showForm = () => form.show(answered, isUpToDate(bed));
    if (form.wouldReflow(answered?.answer)) withFocusHeldStill(showForm);
    else showForm();
    panel.finish();
    beds.show();
    if (view.isBoard) everyone.show();
    element.classList.toggle("on-board", view.isBoard);
    if (!pending) answers.catchUp();
  });

  function update() {
    if (!page) return;
    showFigure();
    rest.now();
  }

  /** For typing and for answers, which leave the boxes as they are: all else waits for the floor and the figure. */
  function updateFigureFirst() {
    if (!isSeated()) return update();
    showFigure();
    rest.later(stateOf(sheet.bed).pending ? ROUND_TRIP : 0);
  }

  /** A message that appears above the field being typed in, or being tapped, must not move it. */
  function withFocusHeldStill(change) {
    const focused = [aimedAt, document.activeElement].find((each) => each && form.element.contains(each));
    const top = focused && focused.getBoundingClientRect().top;
    change();
    const moved = focused?.isConnected && focused.getBoundingClientRect().top - top;
    if (!moved) return;
    const scroller = getComputedStyle(workspace).overflowY === "auto" ? workspace : form.element;
    scroller.scrollTop += moved;
  }

  function withNote(use) {
    return async () => {
      const { bed } = sheet;
      await stateOf(bed).pending?.done;
      const note = stateOf(bed).answered?.answer.note;
      if (bed !== sheet?.bed || staleness() || !note) notify("There is no up-to-date result yet.");
      else use(note);
    };
  }

  /** Returns whether the screen had been left alone for so long that it now asks who this is. */
  function watch() {
    if (eraseExpired()) {
      // An open question or a notice may name the patient who has just been erased.
      withdrawQuestion();
      everyone.show();
      update();
    }
    // The board names every patient, so it can be left on show.
    if (!page || isAskingWho || view.isBoard || !isUnattended()) return false;
    isAskingWho = true;
    withdrawQuestion();
    seat();
    update();
    askWhichPatient().then((isBoard) => {
      isAskingWho = false;
      view.show(isBoard);
    });
    return true;
  }

  function tick() {
    if (watch() || !page) return;
    beds.show(true);
    if (view.isBoard) everyone.show();
  }

  // A tablet's timers stop while it sleeps, so the first touch checks the clock too.
  for (const type of ["pointerdown", "keydown"]) {
    const touched = (event) => (watch() ? event.preventDefault() : isAskingWho || isUnattended() || touch());
    element.addEventListener(type, touched, true);
  }
  // On a tablet, a tap on a button or on empty space does not take the focus from a box by itself.
  addEventListener(
    "click",
    (event) => {
      const field = document.activeElement.closest(".field");
      if (!field || field.contains(event.target) || dialog.open) return;
      document.activeElement.blur();
      if (!sheet.isAsking) return;
      // The tap must not change or clear the bed that the question is about.
      event.preventDefault();
      event.stopPropagation();
    },
    true,
  );
  element.addEventListener("mousedown", (event) => (aimedAt = event.target), true);
  for (const type of ["click", "keydown", "input"]) addEventListener(type, () => (aimedAt = null));
  setInterval(tick, WATCH_EVERY);
  document.addEventListener("visibilitychange", tick);
  onConnectionChange(() => (isConnected() ? answers.retry(ward.beds) : update()));

  function showPrinted(isPrinting) {
    update();
    const { note, trend } = (isPrinting && page && drawn?.answer) || {};
    const text = isPrinting && page && `${heading(sheet.form, sheet.bed)}\n${note?.inputs ?? ""}`;
    fill(panel.printed, text, trend && h(".observed", {}, trendTable(trend)));
  }

  addEventListener("beforeprint", () => showPrinted(true));
  addEventListener("afterprint", () => showPrinted(false));

  if (isLost) {
    saveNow();
    const why = h("p", {}, "Another version of this app stored them. Enter them again.");
    tell("The patients in this tab could not be read", why);
  }

  /** `name` is null on a page that is no calculator. */
  function open(name) {
    if (name === page) return;
    page = name;
    element.hidden = !name;
    view.show(false);
  }

  return { element, open };
}
