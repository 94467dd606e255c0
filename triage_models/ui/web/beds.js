/** The bed tabs, and the questions that keep one patient's values from becoming another's. */

import { isUpToDate, stateOf } from "./answers.js";
import { notify, question } from "./dialogs.js";
import { button, clock, fill, h, say, set, twoLines } from "./dom.js";
import { lastObserved } from "./observations.js";
import { ward } from "./storage.js";
import { canUndo, undo, undoably } from "./undo.js";
import * as store from "./ward.js";

const LONGEST_LABEL = 12;

const entryTimes = (bed) => [...bed.sets, bed].flatMap((set) => Object.values(set.entries).map((entry) => entry.at));

/** Age and sex, as typed. */
export function who(bed) {
  const { age, sex } = bed.entries;
  const text = age?.text.trim().slice(0, LONGEST_LABEL);
  const unit = !age?.unit || age.unit === "years" ? "y" : age.unit;
  return [bed.isExample && "Fictional example", text && (/\d$/.test(text) ? `${text} ${unit}` : text), sex?.text]
    .filter(Boolean)
    .join(" · ");
}

export function describe(bed) {
  const times = entryTimes(bed);
  if (!times.length) return store.isEmpty(bed) ? "empty" : "unfinished";
  return [who(bed), `entered ${clock(Math.max(...times))}`].filter(Boolean).join(" · ");
}

/** What Python made of the bed when it was last asked. */
export const summaryOf = (bed) => stateOf(bed).answered?.answer.summary;

/** Minutes since the last set, or since the first entry if there is none, and whether that is longer than allowed. */
export function waitOf(site, bed) {
  const observed = lastObserved(site, bed);
  const minutes = Math.floor((Date.now() - (observed ?? Math.min(Date.now(), ...entryTimes(bed)))) / store.MINUTE);
  const allowed = summaryOf(bed)?.reassessMinutes;
  return { observed, minutes, isOverdue: !bed.isExample && minutes >= Math.max(allowed, 1) };
}

export const floorBadge = (level) => level && h(`span.floor-badge.level-${level}`, {}, `Floor ${level}`);

export const newPatient = () => ({
  value: "new",
  label: twoLines(
    "New patient",
    `${store.admittingClears() ? "Clears" : "Keeps"} the patient in ${store.currentBed().label}`,
  ),
});

/** Resolves to true if the user would rather see the board. */
export async function askWhichPatient() {
  const beds = ward.beds.filter((bed) => !store.isEmpty(bed));
  const chosen = await question({
    title: "Which patient is this?",
    body: h("p", {}, "Nobody has used this screen for a while."),
    choices: [
      ...(beds.length > 1 ? [{ value: "board", label: "Show everyone", main: true }] : []),
      ...beds.map((bed) => ({ value: bed, label: twoLines(bed.label, describe(bed)) })),
      newPatient(),
    ],
    dismissible: false,
  });
  if (chosen === "new") store.admit();
  else if (beds.includes(chosen)) store.chooseBed(chosen);
  return chosen === "board";
}

/** Resolves to "same", "new", or undefined to leave the value as it was. */
export function askIfNewPatient(label, bed) {
  return question({
    title: "Is this a new patient?",
    body: h("p", {}, `You changed the ${label.toLowerCase()} of ${bed.label} (${describe(bed)}).`),
    choices: [newPatient(), { value: "same", label: twoLines("Same patient", `Corrects the ${label.toLowerCase()}`) }],
  });
}

async function renameOrRemove(bed) {
  const onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    input.closest("dialog").querySelector(".main").click();
  };
  const input = h("input", {
    type: "text",
    value: bed.label,
    maxlength: LONGEST_LABEL,
    autocomplete: "off",
    autofocus: true,
    onkeydown,
    onfocus: () => input.select(),
  });
  const chosen = await question({
    title: bed.label,
    body: h("label", {}, "Bed label (never a name)", input),
    choices: [
      { value: "save", label: "Save", main: true },
      { value: "remove", label: "Remove this bed" },
      { label: "Cancel" },
    ],
  });
  const label = input.value.trim();
  if (chosen === "remove") {
    store.removeBed(bed);
    notify(`${bed.label} removed. Undo brings it back.`);
  }
  if (chosen !== "save" || !label || label === bed.label) return;
  if (store.isTaken(label)) notify(`Another bed is called ${label}.`);
  else undoably(bed, "the new label", () => (bed.label = label));
}

export function newPatientHere() {
  if (store.clearBed()) notify(`${store.currentBed().label} cleared. Undo brings the patient back.`);
}

/** `view` says whether the board is open, and `view.show(isBoard)` redraws the page as the board or as the bed. */
export function bedBar(site, view) {
  const showBed = () => view.show(false);
  const then = (action) => () => {
    action();
    showBed();
  };

  // The board shows no bed as the current one, so none is cleared from there.
  const startPatient = () => (view.isBoard && !store.admittingClears() ? store.admit() : newPatientHere());

  function undoLast() {
    const { words, redo } = undo();
    notify(words, redo && button("", "Redo", then(redo)));
  }

  function newTab(bed) {
    const tapped = () => {
      if (bed === store.currentBed() && !view.isBoard) return renameOrRemove(bed).then(showBed);
      store.chooseBed(bed);
      showBed();
    };
    const element = button(".bed", "", tapped);
    sizes.observe(element);
    return { element };
  }

  function drawTab(tab, bed, isCurrent, isOverdue) {
    const summary = summaryOf(bed);
    const look = [bed.label, describe(bed), summary?.floor, summary?.direction === "worse", isOverdue];
    const [label, detail, floor, isWorse] = look;
    if (String(look) !== tab.look) {
      const marks = [
        floorBadge(floor),
        isWorse && h("span.worse", {}, "Worse"),
        isOverdue && h("span.overdue", {}, "Due"),
      ];
      const spaced = marks.map((mark) => mark && [mark, " "]);
      fill(tab.element, h("b", {}, label), " ", h("span.marks", {}, spaced), h("small", {}, detail));
    }
    tab.look = String(look);
    set(tab.element, { ariaCurrent: isCurrent ? "true" : null, title: isCurrent ? "Rename or remove this bed" : "" });
  }

  const row = h(".tabs");
  const tabs = new WeakMap();
  const add = button(
    ".add",
    [h("span", { "aria-hidden": "true" }, "+"), h("span.words", {}, "Add bed")],
    then(store.addBed),
  );
  const overdue = h("small");
  const board = button(".open-board", ["Board ", overdue], () => view.show(!view.isBoard));
  const undoButton = button(
    ".undo",
    [h("span", { "aria-hidden": "true" }, "↶"), h("span.words", {}, "Undo")],
    then(undoLast),
  );
  const element = h(".beds", {}, board, row, add, undoButton, button(".new", "New patient", then(startPatient)));

  // Told after the browser's own layout, when measuring is free: a tab has grown, or the tablet was turned.
  let inSight;
  const sizes = new ResizeObserver(() => inSight?.scrollIntoView({ block: "nearest", inline: "nearest" }));
  sizes.observe(row);

  function keepInSight(tab) {
    if (tab === inSight) return;
    inSight = tab;
    // Observing anew always brings a first report.
    sizes.unobserve(tab);
    sizes.observe(tab);
  }

  /** Only the bed on screen can be edited, so another's tab is redrawn only when its answer changes or time has passed. */
  function show(isLater = false) {
    ward.beds.forEach((bed, place) => {
      if (!tabs.has(bed)) tabs.set(bed, newTab(bed));
      const tab = tabs.get(bed);
      const isCurrent = place === ward.place;
      if (isCurrent || !tab.look || tab.wasCurrent || tab.summary !== summaryOf(bed) || isLater) {
        const isOverdue = !store.isEmpty(bed) && waitOf(site, bed).isOverdue;
        drawTab(tab, bed, isCurrent && !view.isBoard, isOverdue);
        Object.assign(tab, { wasCurrent: isCurrent, summary: summaryOf(bed), isOverdue });
      }
      tab.element.classList.toggle("unsure", !isCurrent && !isUpToDate(bed));
      if (row.children[place] !== tab.element) row.insertBefore(tab.element, row.children[place] ?? null);
    });
    while (row.children.length > ward.beds.length) {
      sizes.unobserve(row.lastChild);
      row.lastChild.remove();
    }
    keepInSight(tabs.get(store.currentBed()).element);
    const late = ward.beds.filter((bed) => tabs.get(bed).isOverdue).length;
    say(overdue, late ? `${late} due` : "");
    set(board, { ariaPressed: String(view.isBoard) });
    set(add, { disabled: !store.hasRoom() });
    set(undoButton, { disabled: !canUndo() });
  }

  return { element, show };
}
