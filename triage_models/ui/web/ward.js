/** This tab's patients. They live in sessionStorage only: they survive a reload, and end with the tab. */

export const MOST_BEDS = 6;
const MINUTE = 60_000;
const SETTLED_AFTER = MINUTE;
const ASK_AFTER = 10 * MINUTE;
const ERASE_AFTER = 240 * MINUTE;
const KEY = "triage-models.ward";

/** An entry is {text, unit, at, page}. A draft is {text, unit}: typed, but not yet committed. */
const emptyBed = (label) => ({ id: Math.random(), label, entries: {}, drafts: {}, zones: {}, touched: Date.now() });

export const ward = JSON.parse(sessionStorage.getItem(KEY)) ?? {
  beds: [emptyBed("Bed 1")],
  place: 0,
  system: "standard",
  units: {},
  touched: Date.now(),
};

export const save = () => sessionStorage.setItem(KEY, JSON.stringify(ward));
export const currentBed = () => ward.beds[ward.place];
export const isEmpty = (bed) => !Object.keys({ ...bed.entries, ...bed.drafts, ...bed.zones }).length;
export const hasRoom = () => ward.beds.length < MOST_BEDS;
export const isSettled = (entry) => Date.now() - entry.at > SETTLED_AFTER;
export const isUnattended = () => Date.now() - ward.touched > ASK_AFTER && !isEmpty(currentBed());

export function touch() {
  ward.touched = currentBed().touched = Date.now();
  save();
}

export function chooseBed(bed) {
  ward.place = ward.beds.indexOf(bed);
  touch();
}

export function addBed() {
  let number = 1;
  while (ward.beds.some((bed) => bed.label === `Bed ${number}`)) number += 1;
  ward.beds.push(emptyBed(`Bed ${number}`));
  chooseBed(ward.beds.at(-1));
}

export function clearBed() {
  ward.beds[ward.place] = emptyBed(currentBed().label);
  touch();
}

/** An empty bed to start in. The patient on screen is erased only if all six are taken. */
export function admit() {
  const free = [currentBed(), ...ward.beds].find(isEmpty);
  if (free) chooseBed(free);
  else if (hasRoom()) addBed();
  else clearBed();
}

export const admittingErases = () => !hasRoom() && !ward.beds.some(isEmpty);

export function removeBeds(isLeaving) {
  const current = currentBed();
  ward.beds = ward.beds.filter((bed) => !isLeaving(bed));
  if (!ward.beds.length) ward.beds.push(emptyBed("Bed 1"));
  ward.place = Math.max(ward.beds.indexOf(current), 0);
  save();
}

/** Returns whether anyone was erased. */
export function eraseExpired() {
  const isExpired = (bed) => Date.now() - bed.touched > ERASE_AFTER && !isEmpty(bed);
  const anyone = ward.beds.some(isExpired);
  if (anyone) removeBeds(isExpired);
  return anyone;
}

export const preferredUnit = (field) => ward.units[field.name] ?? field.unitIn?.[ward.system];
