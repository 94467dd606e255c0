/** What the fields write on: one bed, seen from one page. Typing makes a draft, and a commit makes it an entry. */

import { askIfNewPatient } from "./beds.js";
import { admit, currentBed, isSettled, save, touch } from "./ward.js";

const IDENTITY = ["age", "sex"];
const BOTH_OF_A_PAIR = /^\s*(\d[^/]*?)\s*\/\s*(\d[^/]*)$/;

export function write(bed, values, page) {
  for (const [name, { text, unit }] of Object.entries(values)) {
    delete bed.drafts[name];
    if (text.trim()) bed.entries[name] = { text, unit, at: Date.now(), page };
    else delete bed.entries[name];
  }
  touch();
}

export function openSheet(site, page, changed) {
  const bed = currentBed();
  let isAsking = false;

  function enterAll(values) {
    write(bed, values, page);
    changed();
  }

  function draft(name, text, unit) {
    bed.drafts[name] = { text, unit };
    touch();
    changed();
  }

  /** Returns the names that were filled. */
  function commit(name) {
    const typed = bed.drafts[name];
    if (!typed || isAsking) return [];
    const before = bed.entries[name];
    if (IDENTITY.includes(name) && before && before.text.trim() !== typed.text.trim() && isSettled(before)) {
      confirmIdentity(name, typed);
      return [];
    }
    const partner = site.fields[name].pairedWith;
    const both = partner && BOTH_OF_A_PAIR.exec(typed.text);
    const values = both
      ? { [name]: { ...typed, text: both[1] }, [partner]: { ...typed, text: both[2] } }
      : { [name]: typed };
    enterAll(values);
    return Object.keys(values);
  }

  async function confirmIdentity(name, typed) {
    isAsking = true;
    const answer = await askIfNewPatient(site.fields[name].label, bed);
    isAsking = false;
    delete bed.drafts[name];
    if (answer === "new") admit();
    if (answer) write(answer === "new" ? currentBed() : bed, { [name]: typed }, page);
    else save();
    changed();
  }

  function enter(name, text, unit) {
    bed.drafts[name] = { text, unit };
    commit(name);
  }

  return { site, page, form: site.forms[page], bed, draft, commit, enter, enterAll, redraw: changed };
}
