/** One calculator's form. It is built once for a page, and shows whichever bed the sheet holds. */

import { newPatientHere } from "./beds.js";
import { bundleUpload } from "./bundle.js";
import { bullets, button, h, part, say, set, tappedOnce } from "./dom.js";
import { advanceOnEnter } from "./enter_key.js";
import { choiceField, numberField, segments } from "./fields.js";
import { write } from "./observations.js";
import { save, ward } from "./storage.js";
import { textField } from "./text_field.js";
import { repeatObservations } from "./trend.js";
import { isEmpty } from "./ward.js";
import { zoneAid } from "./zones.js";

const KINDS = { number: numberField, choice: choiceField, yesno: choiceField, text: textField };
const LONG_LIST = 5;
const MANY_UNITS = 3;
const SYSTEMS = [
  { text: "standard", label: "Default" },
  { text: "si", label: "SI" },
  { text: "conventional", label: "Conventional" },
];
const NOTHING_ASKED = { values: {}, units: {} };

export function buildForm(sheet) {
  const { site, form, page } = sheet;
  const fields = new Map();
  const folds = [];
  let readings = {};
  let shape;

  function add(name) {
    const declared = site.fields[name];
    const field = KINDS[declared.kind](declared, sheet);
    const aid = declared.zones && zoneAid(declared, sheet);
    fields.set(name, { ...field, aid });
    return aid ? [field.element, aid.element] : [field.element];
  }

  const observationsOf = ({ inputs }) => inputs.filter((name) => site.fields[name].isObservation);
  const vitals = form.sections.find((each) => !each.folded && observationsOf(each).length > 1);
  const repeats = repeatObservations(sheet, () => {
    const boxes = observationsOf(vitals ?? { inputs: [] }).map((name) =>
      fields.get(name).element.querySelector("input[type=text]"),
    );
    boxes.find(Boolean)?.focus();
  });

  function section(declared) {
    const { title, inputs, folded } = declared;
    const questions = inputs.filter((name) => site.fields[name].kind === "yesno");
    const noToTheRest = () => {
      const unanswered = questions.filter(
        (name) => !sheet.bed.entries[name] && !["derived", "earlier", "said"].some((line) => readings[name]?.[line]),
      );
      const answers = Object.fromEntries(unanswered.map((name) => [name, { text: "no" }]));
      if (unanswered.length) sheet.change("“No to the rest”", (bed) => write(site, bed, answers, page));
    };
    const rest = questions.length >= LONG_LIST && button(".rest", "No to the rest", noToTheRest);
    const grid = h(".grid", {}, inputs.map(add), rest);
    if (declared === vitals)
      return h("section.card.vitals", {}, h("header", {}, h("h2", {}, title), repeats.head), grid, repeats.foot);
    if (!folded) return h("section.card", {}, h("h2", {}, title), grid);
    const count = h("small");
    const element = h("details.card", {}, h("summary", {}, h("h2", {}, title), count), grid);
    folds.push({ element, count, inputs });
    return element;
  }

  const systems = segments("system", SYSTEMS, chooseSystem, { "aria-labelledby": "unit-system" });

  function chooseSystem(system) {
    ward.system = system || ward.system;
    for (const bed of ward.beds) bed.units = {};
    save();
    sheet.redraw();
  }

  function toggleExample() {
    if (sheet.bed.isExample) {
      newPatientHere();
      return sheet.redraw();
    }
    sheet.change("the fictional example", (bed) => {
      write(site, bed, form.example, page);
      bed.isExample = true;
    });
  }

  const example = button(".example", "", tappedOnce(toggleExample));
  const unread = part(".unread", (texts) => [
    h("h2", {}, "In the record, but not read"),
    bullets(texts),
    button(
      "",
      "I have checked these",
      tappedOnce(() => sheet.change("“I have checked these”", (bed) => (bed.unread = []))),
    ),
  ]);

  const sections = form.sections.map(section);
  const own = new Set(fields.keys());
  const units = h(".units", {}, h("span.label", { id: "unit-system" }, "Units"), systems.element);
  // A form of blood tests has the switch before its fields. Elsewhere it would only be in the way.
  const switched = [...own].filter((name) => new Set(Object.values(site.fields[name].unitIn ?? {})).size > 1);
  const unitsFirst = switched.length >= MANY_UNITS;
  const others = h(".grid");
  const elsewhere = h("section.card", { hidden: true }, h("h2", {}, "Entered elsewhere, and counted here"), others);
  const withoutVitals =
    !vitals && h("section.card.vitals", { hidden: true }, h("h2", {}, "Observations"), repeats.foot);
  const element = h(
    ".form",
    {},
    h("header", {}, h("h1", {}, form.title), h("p", {}, form.summary), example, unitsFirst && units),
    unread.element,
    sections,
    withoutVitals,
    elsewhere,
    h(".tools", {}, !unitsFirst && units, bundleUpload(sheet)),
  );
  const advance = advanceOnEnter(element, sheet, own);

  const enteredIn = (inputs) => inputs.filter((name) => sheet.bed.entries[name] || sheet.bed.drafts[name]).length;

  /** The sheet now holds another bed. */
  function reset() {
    for (const [name, field] of fields) {
      field.aid?.reset();
      field.reset?.();
      if (own.has(name)) continue;
      field.element.remove();
      fields.delete(name);
    }
    others.replaceChildren();
    for (const fold of folds) set(fold.element, { open: enteredIn(fold.inputs) > 0 });
  }

  /** An observation stands with the vitals, so that the flow of "94% on 15L" is in sight. */
  function addOther(name) {
    if (!vitals || !site.fields[name].isObservation) return others.append(...add(name));
    const kin = vitals.inputs.findLast((each) => site.fields[each].supersedes?.includes(name));
    fields.get(kin ?? vitals.inputs.at(-1)).element.after(...add(name));
  }

  /** Whether `show` could move the fields up or down. */
  function wouldReflow(answer) {
    const lines = Object.entries(answer?.fields ?? {}).filter(
      ([, each]) => each.error || each.chips || each.echo || each.earlier,
    );
    const { drafts, entries } = sheet.bed;
    const before = shape;
    const drawn = lines.map(([name, { error, chips, echo, earlier }]) => [
      name in entries,
      error,
      chips,
      echo,
      earlier,
    ]);
    const unfinished = Object.keys(drafts).filter((name) => document.activeElement.id !== `field-${name}`);
    const borrowed = Object.keys(entries).filter((name) => !own.has(name));
    shape = JSON.stringify([drawn, unfinished, borrowed, sheet.bed.unread, repeats.shape(), answer?.trend]);
    return shape !== before;
  }

  /** `asked` holds the values that `answer` was made from. */
  function show({ answer, asked = NOTHING_ASKED } = {}, isUpToDate = false) {
    const { bed } = sheet;
    readings = answer?.fields ?? {};
    // Nothing that moves this result, or blocks it, may be out of sight.
    for (const name of Object.keys({ ...bed.entries, ...bed.drafts, ...readings })) {
      if (fields.has(name) || !site.fields[name]) continue;
      const counts = form.used.includes(name) && (bed.entries[name] || readings[name]?.earlier);
      if (counts || bed.drafts[name] || readings[name]?.error) addOther(name);
    }
    for (const name of own) {
      const { ifYes } = site.fields[name];
      if (bed.entries[name]?.text === "yes" && form.used.includes(ifYes) && !fields.has(ifYes)) addOther(ifYes);
    }
    set(elsewhere, { hidden: !others.firstChild });
    for (const [name, field] of fields) {
      const entry = bed.entries[name];
      const isFresh = !bed.drafts[name] && entry?.text === asked.values[name] && entry?.unit === asked.units[name];
      field.show(readings[name] ?? {}, isFresh);
      field.aid?.show();
      set(field.element, { hidden: Boolean(answer?.idle?.includes(name)) && !bed.entries[name] && !bed.drafts[name] });
      if (readings[name]?.error) field.element.closest("details")?.setAttribute("open", "");
    }
    for (const { count, inputs } of folds) say(count, enteredIn(inputs) ? `${enteredIn(inputs)} entered` : "");
    say(example, bed.isExample ? "Clear the fictional example" : "Try a fictional example");
    // It keeps its room, or the form would jump at the first key.
    set(example.style, { visibility: bed.isExample || isEmpty(bed) ? "" : "hidden" });
    example.classList.toggle("shown", bed.isExample);
    unread.show(bed.unread.length > 0 && bed.unread.map(({ text }) => text));
    repeats.show(answer?.trend, asked, isUpToDate && !Object.keys(bed.drafts).length);
    if (withoutVitals) set(withoutVitals, { hidden: !answer?.trend });
    systems.show(ward.system);
  }

  return { element, advance, reset, wouldReflow, show };
}
