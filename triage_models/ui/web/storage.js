/** The ward in sessionStorage, which survives a reload and ends with the tab. */

import { notify } from "./dialogs.js";

// Raise VERSION whenever a stored field changes its meaning, and upgrade the old one in `load`.
const VERSION = 2;
const KEY = "triage-models.patients";
// Version 1 checks no version, so later ones keep out of its key.
const KEY_OF_VERSION_1 = "triage-models.ward";
const WRITE_AFTER = 150;

/**
 * An entry is {text, unit, at, page}, with `was` where it has overwritten an older observation, and `filledFrom` where
 * it was typed in another box. A draft is {text, unit, at}: typed, but not yet committed.
 * `sets` are the earlier sets of observations, each {at, entries}, and
 * `observedAt` is the time of the one in `entries`. `unread` is what a record held that could not be read.
 */
export const emptyBed = (label) => ({
  id: Math.random(),
  label,
  page: null,
  entries: {},
  drafts: {},
  zones: {},
  units: {},
  sets: [],
  observedAt: null,
  unread: [],
  isExample: false,
  touched: Date.now(),
});

const emptyWard = () => ({
  version: VERSION,
  beds: [emptyBed("Bed 1")],
  place: 0,
  system: "standard",
  steps: [],
  touched: Date.now(),
});

const fromVersion1 = ({ beds, place, system, touched, version = 1 }) =>
  version === 1 && { ...emptyWard(), beds: beds.map((bed) => ({ ...emptyBed(), ...bed })), place, system, touched };

const areTexts = (entries) => Object.values(entries).every(({ text }) => typeof text === "string");
const areEntries = (entries) => areTexts(entries) && Object.values(entries).every(({ at }) => Number.isFinite(at));

const isBed = (bed) =>
  Object.keys(emptyBed()).every((part) => part in bed) &&
  typeof bed.label === "string" &&
  Number.isFinite(bed.touched) &&
  areEntries(bed.entries) &&
  areTexts(bed.drafts) &&
  bed.sets.every((set) => areEntries(set.entries));

const isWard = (ward) =>
  ward.version === VERSION && ward.beds.every(isBed) && ward.place in ward.beds && Array.isArray(ward.steps);

/** `isLost` where the tab held something that this version cannot be sure to read rightly. */
function load() {
  try {
    const [first, current] = [KEY_OF_VERSION_1, KEY].map((key) => sessionStorage.getItem(key));
    const stored = first ? fromVersion1(JSON.parse(first)) : current ? JSON.parse(current) : emptyWard();
    if (isWard(stored)) return { ward: stored, isLost: false };
  } catch {
    // Damaged, or of another shape: the same as another version's.
  }
  return { ward: emptyWard(), isLost: true };
}

export const { ward, isLost } = load();

let waiting = null;

export function saveNow() {
  clearTimeout(waiting);
  waiting = null;
  try {
    sessionStorage.setItem(KEY, JSON.stringify(ward));
    sessionStorage.removeItem(KEY_OF_VERSION_1);
  } catch {
    notify("This browser is not storing the patients. A reload would lose the latest entries.");
  }
}

/** Writing thirty patients would hold up the result, so it waits: but never past the page being hidden or left. */
export function save() {
  if (document.hidden) saveNow();
  else waiting ??= setTimeout(saveNow, WRITE_AFTER);
}

addEventListener("pagehide", () => waiting && saveNow());
document.addEventListener("visibilitychange", () => waiting && saveNow());
