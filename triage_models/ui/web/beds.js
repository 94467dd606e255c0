/** The bed tabs, and the questions that keep one patient's values from becoming another's. */

import { notify, question } from "./dialogs.js";
import { button, clock, h, keyed } from "./dom.js";
import * as store from "./ward.js";

const { ward } = store;
const LONGEST_LABEL = 12;

export function describe(bed) {
  const times = Object.values(bed.entries).map((entry) => entry.at);
  if (!times.length) return "empty";
  const age = bed.entries.age?.text.slice(0, LONGEST_LABEL);
  const years = age && (/\d$/.test(age) ? `${age} y` : age);
  return [years, bed.entries.sex?.text, `entered ${clock(Math.max(...times))}`].filter(Boolean).join(" · ");
}

export const twoLines = (label, detail) => [h("b", {}, label), " ", h("small", {}, detail)];

export const newPatient = () => ({
  value: "new",
  label: twoLines(
    "New patient",
    `${store.admittingErases() ? "Erases" : "Keeps"} the patient in ${store.currentBed().label}`,
  ),
});

export async function askWhichPatient() {
  const beds = ward.beds.filter((bed) => !store.isEmpty(bed));
  const chosen = await question({
    title: "Which patient is this?",
    body: h("p", {}, "Nobody has used this screen for a while."),
    choices: [...beds.map((bed) => ({ value: bed, label: twoLines(bed.label, describe(bed)) })), newPatient()],
    dismissible: false,
  });
  if (chosen === "new") store.admit();
  else if (chosen) store.chooseBed(chosen);
}

/** Resolves to "same", "new", or undefined to leave the value as it was. */
export function askIfNewPatient(label, bed) {
  return question({
    title: "Is this a new patient?",
    body: h("p", {}, `You changed the ${label.toLowerCase()} of ${bed.label} (${describe(bed)}).`),
    choices: [newPatient(), { value: "same", label: twoLines("Same patient", `Corrects the ${label.toLowerCase()}`) }],
  });
}

export function bedBar(changed) {
  const then = (action) => async () => {
    await action();
    changed();
  };

  function clear() {
    const previous = store.currentBed();
    store.clearBed();
    const fresh = store.currentBed();
    const undo = then(() => {
      notify("");
      if (!ward.beds.includes(fresh) || !store.isEmpty(fresh))
        return notify("That bed has changed since, so nothing was restored.");
      ward.beds[ward.beds.indexOf(fresh)] = previous;
      store.chooseBed(previous);
    });
    if (!store.isEmpty(previous)) notify(`${previous.label} cleared.`, button("", "Undo", undo));
  }

  async function rename(bed) {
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
    });
    input.addEventListener("focus", () => input.select());
    const chosen = await question({
      title: bed.label,
      body: h("label", {}, "Bed label (never a name)", input),
      choices: [
        { value: "save", label: "Save", main: true },
        { value: "remove", label: "Remove this bed and erase its patient" },
        { label: "Cancel" },
      ],
    });
    const label = input.value.trim();
    if (chosen === "remove") store.removeBeds((each) => each === bed);
    if (chosen !== "save" || !label) return;
    if (ward.beds.some((each) => each !== bed && each.label === label))
      return notify(`Another bed is called ${label}.`);
    bed.label = label;
    store.save();
  }

  const tabs = h(".tabs");
  const add = button(
    ".add",
    [h("span", { "aria-hidden": "true" }, "+"), h("span.words", {}, "Add bed")],
    then(store.addBed),
  );
  const drawTabs = keyed(tabs, (ids) =>
    ids.map((_, place) => {
      const tapped = () => (place === ward.place ? rename(ward.beds[place]) : store.chooseBed(ward.beds[place]));
      return button(".bed", twoLines("", ""), then(tapped));
    }),
  );

  function show() {
    drawTabs(ward.beds.map((bed) => bed.id));
    ward.beds.forEach((bed, place) => {
      const tab = tabs.children[place];
      const isCurrent = place === ward.place;
      const arrived = isCurrent && !tab.ariaCurrent;
      tab.querySelector("b").textContent = bed.label;
      tab.querySelector("small").textContent = describe(bed);
      tab.ariaCurrent = isCurrent ? "true" : null;
      tab.title = isCurrent ? "Rename or remove this bed" : "";
      if (arrived) tab.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
    add.disabled = !store.hasRoom();
  }

  return { element: h(".beds", {}, tabs, add, button(".new", "New patient", then(clear))), show };
}
