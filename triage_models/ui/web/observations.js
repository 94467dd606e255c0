/** A bed's entries, and its sets of observations. Python says which inputs are observations, and compares the sets. */

import { isSettled, MINUTE } from "./ward.js";

// Values typed this close together were taken together.
const ONE_ROUND = 5 * MINUTE;

const observationsIn = (site, entries) => Object.entries(entries).filter(([name]) => site.fields[name]?.isObservation);
const times = (observations) => observations.map(([, entry]) => entry.at);

export const hasObservations = (site, bed) => observationsIn(site, bed.entries).length > 0;

/** When the newest set was begun. Correcting a value does not move it. */
export function lastObserved(site, bed) {
  const current = observationsIn(site, bed.entries);
  return current.length ? (bed.observedAt ?? Math.min(...times(current))) : bed.sets.at(-1)?.at;
}

/** The newest entry for an input, in this set or an earlier one. */
export const newestEntry = (bed, name) => [...bed.sets, bed].findLast((set) => set.entries[name])?.entries[name];

/** `page` is where the values came from. Entries stay in the order in which they were made: the later one wins. */
export function write(site, bed, values, page) {
  const begun = hasObservations(site, bed) && lastObserved(site, bed);
  for (const [name, typed] of Object.entries(values)) {
    const { text, unit, filledFrom } = typed;
    const at = typed.at ?? Date.now();
    const before = bed.entries[name];
    const isOverwritten = site.fields[name].isObservation && before && isSettled(before, at);
    const was = isOverwritten ? { ...before, was: undefined } : before?.was;
    delete bed.entries[name];
    if (!text.trim()) continue;
    bed.entries[name] = { text, unit, at, page, was, filledFrom };
    const isAnswered = (each) => each.input === name && site.fields[name].kind !== "text";
    if (bed.unread.some(isAnswered)) bed.unread = bed.unread.filter((each) => !isAnswered(each));
  }
  const current = observationsIn(site, bed.entries);
  if (current.length) bed.observedAt = begun || Math.max(...times(current), bed.sets.at(-1)?.at ?? 0);
}

export function startSet(site, bed) {
  const current = observationsIn(site, bed.entries);
  bed.sets = [...bed.sets, { at: lastObserved(site, bed), entries: Object.fromEntries(current) }];
  bed.observedAt = null;
  for (const [name] of current) delete bed.entries[name];
}

/** The observations that were last typed over older ones: either corrections, or a new set begun without the tap. */
export function overwritten(site, bed) {
  const all = observationsIn(site, bed.entries).filter(([, entry]) => entry.was);
  const newest = Math.max(...times(all));
  return all.filter(([, entry]) => newest - entry.at < ONE_ROUND);
}

/** Makes those a new set after all, and gives the older values back to theirs. */
export function splitSet(site, bed) {
  const changes = overwritten(site, bed);
  const begun = Math.min(...times(changes));
  const newer = observationsIn(site, bed.entries).filter(([, entry]) => entry.at >= begun);
  bed.observedAt = lastObserved(site, bed);
  for (const [name, { was }] of newer) {
    if (was) bed.entries[name] = was;
    else delete bed.entries[name];
  }
  for (const [, { was }] of newer) Object.assign(bed.entries, was?.parts);
  startSet(site, bed);
  for (const [name, entry] of newer) bed.entries[name] = { ...entry, was: undefined };
  bed.observedAt = begun;
}
