/** One calculator's form, for one bed. */

import { bundleUpload } from "./bundle.js";
import { button, h, say } from "./dom.js";
import { choiceField, numberField, segments } from "./fields.js";
import { textField } from "./text_field.js";
import { save, ward } from "./ward.js";
import { zoneAid } from "./zones.js";

const KINDS = { number: numberField, choice: choiceField, yesno: choiceField, text: textField };
const LONG_LIST = 5;
const MANY_UNITS = 3;
const SYSTEMS = [
  { text: "standard", label: "Default" },
  { text: "si", label: "SI" },
  { text: "conventional", label: "Conventional" },
];

export function buildForm(sheet) {
  const { site, form, bed } = sheet;
  const fields = new Map();
  const aids = [];
  let readings = {};

  function add(name) {
    const field = site.fields[name];
    fields.set(name, KINDS[field.kind](field, sheet));
    if (!field.zones) return fields.get(name).element;
    aids.push(zoneAid(field, sheet));
    return [fields.get(name).element, aids.at(-1).element];
  }

  function section({ title, inputs, folded }) {
    const questions = inputs.filter((name) => site.fields[name].kind === "yesno");
    const unanswered = () => questions.filter((name) => !bed.entries[name] && !readings[name]?.derived);
    const noToTheRest = () => sheet.enterAll(Object.fromEntries(unanswered().map((name) => [name, { text: "no" }])));
    const rest = questions.length >= LONG_LIST && button(".rest", "No to the rest", noToTheRest);
    const grid = h(".grid", {}, inputs.map(add), rest);
    if (!folded) return h("section.card", {}, h("h2", {}, title), grid);
    const count = h("small");
    const entered = () => inputs.filter((name) => bed.entries[name]).length;
    aids.push({ show: () => say(count, entered() ? `${entered()} of ${inputs.length} entered` : "") });
    return h("details.card", { open: entered() > 0 }, h("summary", {}, h("h2", {}, title), count), grid);
  }

  const systems = segments("system", SYSTEMS, chooseSystem, { "aria-labelledby": "unit-system" });

  function chooseSystem(system) {
    Object.assign(ward, { system: system || ward.system, units: {} });
    save();
    sheet.redraw();
  }

  const sections = form.sections.map(section);
  const units = h(".units", {}, h("span.label", { id: "unit-system" }, "Units"), systems.element);
  // A form of blood tests has the switch before its fields. Elsewhere it would only be in the way.
  const switched = [...fields.keys()].filter((name) => new Set(Object.values(site.fields[name].unitIn ?? {})).size > 1);
  const unitsFirst = switched.length >= MANY_UNITS;
  const others = h(".grid");
  const elsewhere = h("section.card", { hidden: true }, h("h2", {}, "Entered elsewhere, and counted here"), others);
  const element = h(
    ".form",
    {
      onkeydown: (event) =>
        event.key === "Enter" && !event.defaultPrevented && !event.isComposing && advance(event.target),
    },
    h("header", {}, h("", {}, h("h1", {}, form.title), h("p", {}, form.summary)), unitsFirst && units),
    sections,
    elsewhere,
    h(".tools", {}, !unitsFirst && units, bundleUpload(sheet)),
  );

  /** Enter goes on to the next box, past the taps, so that the keypad stays up. Never to another page's value. */
  function advance(input) {
    if (input.type !== "text") return;
    const name = input.closest(".field").dataset.name;
    const filled = sheet.commit(name);
    const boxes = [...element.querySelectorAll("input[type=text]")].filter(
      (box) => !box.closest("details:not([open])") && !elsewhere.contains(box),
    );
    const next = boxes
      .slice(boxes.indexOf(input) + 1)
      .find((box) => !filled.includes(box.closest(".field").dataset.name));
    next?.focus({ preventScroll: true });
    next?.select();
    next?.scrollIntoView({ block: "nearest" });
  }

  /** `asked` holds the values that `latest` was read from. */
  function show(latest = {}, asked = { values: {}, units: {} }) {
    readings = latest;
    // Nothing that moves this result, or blocks it, may be out of sight.
    for (const name of Object.keys({ ...bed.entries, ...bed.drafts })) {
      if (!fields.has(name) && (form.used.includes(name) || readings[name]?.error))
        others.append(...[add(name)].flat());
    }
    elsewhere.hidden = !others.firstChild;
    for (const [name, field] of fields) {
      const entry = bed.entries[name];
      const isFresh = !bed.drafts[name] && entry?.text === asked.values[name] && entry?.unit === asked.units[name];
      field.show(readings[name] ?? {}, isFresh);
      if (readings[name]?.error) field.element.closest("details")?.setAttribute("open", "");
    }
    aids.forEach((aid) => aid.show());
    systems.show(ward.system);
  }

  return { element, show };
}
