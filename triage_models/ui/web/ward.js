/** This tab's beds, and which of them is on screen. */

import { emptyBed, save, saveNow, ward } from "./storage.js";

const MOST_BEDS = 30;
export const MINUTE = 60_000;
const SETTLED_AFTER = MINUTE;
const ASK_AFTER = 10 * MINUTE;
const ERASE_AFTER = 240 * MINUTE;

export const currentBed = () => ward.beds[ward.place];
export const isEmpty = (bed) =>
  !bed.isExample &&
  !bed.sets.length &&
  [bed.entries, bed.drafts, bed.zones, bed.unread].every((part) => !Object.keys(part).length);
/** A bed whose values were deleted one by one is not free: Undo would put them back among the next patient's. */
export const isFree = (bed) => isEmpty(bed) && !ward.steps.some((step) => step.id === bed.id && !step.parts?.label);
export const hasRoom = () => ward.beds.length < MOST_BEDS;
export const isSettled = (entry, now = Date.now()) => now - entry.at > SETTLED_AFTER;
export const isUnattended = () => Date.now() - ward.touched > ASK_AFTER && !isEmpty(currentBed());

/** A unit chosen at a field ends with its patient. The Units switch is the tablet's. */
export const preferredUnit = (bed, field) => bed.units[field.name] ?? field.unitIn?.[ward.system];

export function touch() {
  ward.touched = currentBed().touched = Date.now();
  save();
}

export function chooseBed(bed) {
  ward.place = ward.beds.indexOf(bed);
  touch();
}

export const isTaken = (label) => ward.beds.some((bed) => bed.label === label);

function nextLabel() {
  let number = 1;
  while (isTaken(`Bed ${number}`)) number += 1;
  return `Bed ${number}`;
}

export function addBed() {
  ward.beds.push(emptyBed(nextLabel()));
  chooseBed(ward.beds.at(-1));
}

/** Keeps a patient who is leaving their bed, for Undo. */
function setAside(bed, what) {
  ward.steps.push({ what, at: Date.now(), id: bed.id, bed, place: ward.beds.indexOf(bed) });
}

/** Returns whether anyone was in it. */
export function clearBed() {
  const bed = currentBed();
  const wasInUse = !isFree(bed);
  if (wasInUse) {
    setAside(bed, "cleared");
    ward.beds[ward.place] = emptyBed(bed.label);
  } else bed.units = {};
  touch();
  return wasInUse;
}

/** An empty bed to start in. The patient on screen is cleared only if every bed is taken. */
export function admit() {
  const free = [currentBed(), ...ward.beds].find(isFree);
  if (free) chooseBed(free);
  else if (hasRoom()) addBed();
  clearBed();
}

export const admittingClears = () => !hasRoom() && !ward.beds.some(isFree);

function dropBeds(isLeaving) {
  const current = currentBed();
  ward.beds = ward.beds.filter((bed) => !isLeaving(bed));
  if (!ward.beds.length) ward.beds.push(emptyBed("Bed 1"));
  ward.place = Math.max(ward.beds.indexOf(current), 0);
}

export function removeBed(bed) {
  setAside(bed, "removed");
  dropBeds((each) => each === bed);
  touch();
}

/** Puts a patient back: in their own bed, or else in a free one, or else in one more, even past the limit. */
export function readmit({ bed, place }) {
  const own = ward.beds.find((each) => each.label === bed.label);
  const free = own && [own, ...ward.beds].find(isFree);
  if (own) bed.label = free?.label ?? nextLabel();
  if (free) ward.beds[ward.beds.indexOf(free)] = bed;
  else ward.beds.splice(own ? ward.beds.length : place, 0, bed);
  ward.steps = ward.steps.filter((step) => step.id !== free?.id);
  chooseBed(bed);
}

/** Erases each patient who has been left for too long, with all that Undo holds of them. Returns whether any was. */
export function eraseExpired() {
  const everyone = [...ward.beds, ...ward.steps.flatMap((step) => step.bed ?? [])];
  const expired = everyone.filter((bed) => Date.now() - bed.touched > ERASE_AFTER && !isFree(bed));
  if (!expired.length) return false;
  ward.steps = ward.steps.filter((step) => !expired.some((bed) => bed.id === step.id));
  dropBeds((bed) => expired.includes(bed));
  saveNow();
  return true;
}
