/** "Fill from a FHIR bundle". Nothing is written until the user has seen the values and said whose they are. */

import { describe, newPatient } from "./beds.js";
import { notify, question, tell } from "./dialogs.js";
import { bullets, button, dayAndClock, h, twoLines } from "./dom.js";
import { segments } from "./fields.js";
import { newestEntry, write } from "./observations.js";
import { ask, Failed, PATIENCE_WITH_A_RECORD, Refused } from "./server.js";
import { undoably } from "./undo.js";
import { admit, currentBed, isFree, touch } from "./ward.js";

const SKIPPED_IN_SIGHT = 5;

const withTime = (text, at) => (at ? `${text}, ${dayAndClock(at)}` : text);
const asTyped = ({ text, unit, at }) => withTime(unit && /\d$/.test(text) ? `${text} ${unit}` : text, at);
const isSame = (one, other) => one.text.trim() === other.text.trim() && one.unit === other.unit;
// A value with no time, such as an age, is never newer than what was typed at the bedside.
const isNewer = (value, entry) => value.at > entry.at;

/** The values that the bed would have to give something up for, each with whether to use it unless told otherwise. */
function clashes(site, bed, values) {
  return Object.entries(values).flatMap(([name, value]) => {
    const own = newestEntry(bed, name);
    if (site.fields[name].joinedBy || (own && isSame(own, value))) return [];
    if (own) return [{ name, held: asTyped(own), isUsed: isNewer(value, own) }];
    // An old "On oxygen: no" says nothing of a flow typed since.
    const isOutdatedBy = (other) =>
      other.supersedes?.includes(name) && newestEntry(bed, other.name) && !isNewer(value, newestEntry(bed, other.name));
    const newer = Object.values(site.fields).find(isOutdatedBy);
    return newer ? [{ name, held: `blank, as ${newer.label} is newer`, isUsed: false }] : [];
  });
}

/** Split only where this field's items are joined: a comma does not end a denial, as in "denies fever, chest pain". */
const itemsIn = (text, joinedBy) => text.split(joinedBy.trim()).map((item) => item.trim().toLowerCase());

/** What to write on the bed. Injuries and complaints add up. */
function merged(site, bed, values, choices) {
  const entries = Object.entries(values).flatMap(([name, value]) => {
    const { joinedBy } = site.fields[name];
    const own = newestEntry(bed, name);
    const choice = choices.find((each) => each.name === name);
    if (joinedBy && own) {
      const typed = own.text.replace(/[\s,;]+$/, "");
      const held = itemsIn(typed, joinedBy);
      const added = value.parts.filter((part) => itemsIn(part, joinedBy).some((each) => !held.includes(each)));
      return added.length ? [[name, { text: [typed, ...added].join(joinedBy), at: Math.max(own.at, value.at) }]] : [];
    }
    return (choice ? choice.isUsed : !own || isNewer(value, own)) ? [[name, value]] : [];
  });
  return Object.fromEntries(entries);
}

function chooser(site, values, choice) {
  const id = `clash-${choice.name}`;
  const { shown, at } = values[choice.name];
  const options = [
    { text: "keep", label: `Keep ${choice.held}` },
    { text: "use", label: `Use ${withTime(shown, at)}` },
  ];
  const choose = (text) => {
    if (text) choice.isUsed = text === "use";
    group.show(choice.isUsed ? "use" : "keep");
  };
  const group = segments(id, options, choose, { "aria-labelledby": id });
  choose("");
  return h(".clash", {}, h("b", { id }, site.fields[choice.name].label), group.element);
}

function preview(site, bed, { patient, values, unread, whyUnread, skipped, skippedCount }, choices) {
  const lines = Object.entries(values)
    .filter(([name]) => !choices.some((choice) => choice.name === name))
    .map(([name, { shown, at }]) => `${site.fields[name].label}: ${withTime(shown, at)}`);
  const isAnother = choices.some(({ name }) => name === "age" || name === "sex");
  const rest = skipped.slice(SKIPPED_IN_SIGHT);
  return h(
    ".preview",
    { tabindex: 0 },
    h("p.whose", {}, patient ? `The record of ${patient}` : "The record does not name its patient"),
    isAnother && h("p.refused", {}, `Its age or sex is not that of ${bed.label}. Is it the same patient?`),
    unread.length > 0 && [
      h("h3", {}, "Not read, so the result will be provisional"),
      h(".refused", {}, bullets(whyUnread)),
    ],
    choices.length > 0 && [
      h("h3", {}, `Different in ${bed.label}`),
      choices.map((choice) => chooser(site, values, choice)),
    ],
    lines.length > 0 && [h("h3", {}, "To fill in"), bullets(lines)],
    !Object.keys(values).length && h("p", {}, "It holds no value that can be used."),
    skippedCount > 0 && [
      h("h3", {}, `Not used: ${skippedCount.toLocaleString("en")}`),
      bullets(skipped.slice(0, SKIPPED_IN_SIGHT)),
    ],
    rest.length > 0 && h("details", {}, h("summary", {}, "The rest"), bullets(rest)),
  );
}

function destinations(offer, bed) {
  if (!Object.keys(offer.values).length && !offer.unread.length) return [];
  if (isFree(bed)) return [{ value: "new", label: `Fill ${bed.label}`, main: true }];
  // A real patient's values must not be marked as fictional, nor mixed with an example's.
  if (bed.isExample) return [newPatient()];
  return [{ value: "same", label: twoLines(`Add to ${bed.label}`, describe(bed)) }, newPatient()];
}

async function propose(offer, earlier, sheet) {
  const { site, bed } = sheet;
  const choices = bed.isExample ? [] : clashes(site, bed, offer.values);
  const asOf =
    earlier &&
    twoLines(`Read it as of ${dayAndClock(earlier.at)}`, "Its values are too old to describe the patient now");
  const chosen = await question({
    title: offer.at ? `In this file, as of ${dayAndClock(offer.at)}` : "In this file",
    body: preview(site, bed, offer, choices),
    choices: [
      ...destinations(offer, bed),
      ...(earlier ? [{ value: "earlier", label: asOf }] : []),
      { label: "Cancel" },
    ],
  });
  if (chosen === "earlier") return propose(earlier, null, sheet);
  if (!chosen) return;
  if (chosen === "new") admit();
  const target = currentBed();
  const values = merged(site, target, offer.values, chosen === "new" ? [] : choices);
  undoably(target, "filling from the record", () => {
    write(site, target, values, "FHIR");
    const added = offer.unread.filter(({ text }) => !target.unread.some((each) => each.text === text));
    target.unread = [...target.unread, ...added];
  });
  touch();
  sheet.redraw();
}

function reasonFor(error) {
  if (error instanceof Refused) return error.message;
  return error instanceof Failed ? "The server could not read it. Try again." : "There is no connection.";
}

export function bundleUpload(sheet) {
  async function onchange() {
    const [file] = picker.files;
    const { bed } = sheet;
    if (!file) return;
    notify("Reading the file…", null, PATIENCE_WITH_A_RECORD);
    const read = await ask("bundle", file).catch((error) => ({ error }));
    picker.value = "";
    notify("");
    if (read.error) await tell("Nothing was filled", h("p", {}, reasonFor(read.error)));
    else if (bed === currentBed()) await propose(read.now, read.then, sheet);
    else notify("The bed changed while the file was read, so nothing was filled.");
  }

  const picker = h("input", {
    type: "file",
    accept: ".json,application/json,application/fhir+json",
    hidden: true,
    onchange,
  });
  return [button("", "Fill from a FHIR bundle", () => picker.click()), picker];
}
