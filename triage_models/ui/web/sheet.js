/** What the fields write on: the bed on screen, seen from one page. Typing makes a draft, and a commit an entry. */

import { askAheadOf } from "./answers.js";
import { askIfNewPatient } from "./beds.js";
import { write } from "./observations.js";
import { undoably, undoablyIfLossy } from "./undo.js";
import { admit, currentBed, isSettled, touch } from "./ward.js";

const IDENTITY = ["age", "sex"];

/** `changed` redraws the page, and `typedIn` is enough where the boxes already show the change. */
export function openSheet(site, page, changed, typedIn) {
  const sheet = {
    site,
    page,
    form: site.forms[page],
    bed: currentBed(),
    askAhead,
    draft,
    commit,
    leave,
    enter,
    change,
    redraw: changed,
    isAsking: false,
  };
  let isLeaving = false;

  /** Anything but an entry at a field. `what` is how Undo will name it. */
  function change(what, action) {
    undoably(sheet.bed, what, () => action(sheet.bed));
    touch();
    changed();
  }

  /** For a value that is about to be entered. */
  function askAhead(name, typed) {
    const committed = { ...sheet.bed, entries: { ...sheet.bed.entries } };
    write(site, committed, { [name]: typed }, page);
    askAheadOf(site, committed);
  }

  function draft(name, text, unit) {
    const typed = (sheet.bed.drafts[name] = { text, unit, at: Date.now() });
    if (site.fields[name].kind === "number") askAhead(name, typed);
    touch();
    typedIn();
  }

  function settle(bed, name, typed) {
    const { label, zones } = site.fields[name];
    delete bed.drafts[name];
    undoablyIfLossy(bed, `the change to ${label}`, () => {
      // A score typed over the zones' total replaces them.
      if (zones?.every((zone) => bed.zones[zone]) && typed.text !== bed.entries[name]?.text) bed.zones = {};
      write(site, bed, { [name]: typed }, page);
    });
    touch();
  }

  function commit(name, redraw = typedIn) {
    const { bed } = sheet;
    const [typed, before] = [bed.drafts[name], bed.entries[name]];
    if (!typed || sheet.isAsking || isLeaving) return;
    const isOther = before && (before.text.trim() !== typed.text.trim() || before.unit !== typed.unit);
    if (IDENTITY.includes(name) && isOther && isSettled(before)) return void confirmIdentity(bed, name, typed);
    settle(bed, name, typed);
    redraw();
  }

  /** Takes the focus from a box that the user did not leave, so that what is half typed there stays unfinished. */
  function leave() {
    isLeaving = true;
    document.activeElement.blur();
    isLeaving = false;
  }

  async function confirmIdentity(bed, name, typed) {
    sheet.isAsking = true;
    const answer = await askIfNewPatient(site.fields[name].label, bed);
    sheet.isAsking = false;
    delete bed.drafts[name];
    if (answer === "new") admit();
    if (answer) settle(answer === "new" ? currentBed() : bed, name, typed);
    changed();
  }

  function enter(name, text, unit, at) {
    sheet.bed.drafts[name] = { text, unit, at };
    commit(name, changed);
  }

  return sheet;
}
