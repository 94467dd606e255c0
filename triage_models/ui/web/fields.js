/**
 * One field for each kind of variable. A field only collects text; Python reads it.
 *
 * Each has an `element` and `show(reading, isFresh)`. The reading is the server's last word on the field, and is
 * fresh while the entry is still the one that it was about.
 */

import { button, dayAndClock, h, keepsFocus, keyed, say, set, tappedOnce } from "./dom.js";
import { save } from "./storage.js";
import { preferredUnit } from "./ward.js";

const NAMES_ITS_UNIT = /\d\s*[a-z%°]/i;

/** A reload or a sleep caught this half typed. Only the user can say that it was whole. */
const unfinished = ({ text, unit }) => ({
  error: "Unfinished, and not counted yet.",
  fixes: [{ label: text.trim() ? "as typed" : "a blank", text, unit }],
});

function chooseUnit(bed, field, unit) {
  bed.units = { ...bed.units, [field.name]: unit };
  save();
}

/** The label above a control, and the lines under it. */
export function frame(field, sheet, className, control, ...extras) {
  const id = `field-${field.name}`;
  const isInput = field.kind === "number" || field.kind === "text";
  const label = h(isInput ? "label" : "span.label", { id: `${id}-label`, for: isInput && id }, field.label);
  const echo = h(".echo", { id: `${id}-echo` });
  const error = h(".error", { id: `${id}-error` });
  const drawError = keyed(error, ({ message, fixes }) => [
    h("p", { role: "alert" }, message),
    fixes.map(({ label, text, unit }) => {
      const apply = () => {
        if (unit) chooseUnit(sheet.bed, field, unit);
        sheet.enter(field.name, text, unit);
      };
      return button(".fix", `Use ${label}`, tappedOnce(apply), keepsFocus);
    }),
  ]);
  const element = h(`.field.${className}`, { "data-name": field.name }, label, control, echo, error, extras);
  const target = control.querySelector("input[type=text]") ?? control;
  target.setAttribute("aria-describedby", `${field.kind === "number" ? `${id}-unit ` : ""}${echo.id} ${error.id}`);

  function showLines(reading, isFresh, text) {
    const entry = sheet.bed.entries[field.name];
    const draft = sheet.bed.drafts[field.name];
    const isCarried = entry && entry.page !== sheet.page;
    const origin = isCarried && `From ${sheet.site.bedside[entry.page] ?? entry.page}, ${dayAndClock(entry.at)}`;
    const earlier = !entry && reading.earlier;
    const isLeft = isInput && draft && document.activeElement !== target;
    const problem = isLeft ? unfinished(draft) : (entry || earlier || reading.derived) && reading.error && reading;
    const invalid = Boolean(problem);
    say(echo, invalid ? "" : [text, origin, earlier].filter(Boolean).join(" · ") || field.hint);
    echo.classList.toggle("said", Boolean(text));
    element.classList.toggle("carried", Boolean(isCarried));
    drawError(invalid && { message: problem.error, fixes: problem.fixes });
    set(error, { inert: invalid && !isFresh && !isLeft });
    set(target, { ariaInvalid: invalid ? "true" : null });
  }

  return { element, showLines };
}

export function textInput(field, sheet, attributes, unit = () => undefined) {
  const input = h("input", {
    id: `field-${field.name}`,
    type: "text",
    autocomplete: "off",
    autocorrect: "off",
    autocapitalize: "off",
    // A browser's spelling check may send the text to its maker.
    spellcheck: "false",
    enterkeyhint: "next",
    oninput: () => sheet.draft(field.name, input.value, unit()),
    // A box keeps the page's focus when the window loses it, and the user may not have finished.
    onblur: () => document.activeElement !== input && sheet.commit(field.name),
    ...attributes,
  });
  return input;
}

export function setText(input, text) {
  if (input.value === text) return;
  const wasBlank = !input.value;
  input.value = text;
  // Filled from another box just as the user arrived: typing must replace it, not add to it.
  if (wasBlank && document.activeElement === input) input.select();
}

export function numberField(field, sheet) {
  // The unit of the box, and the one that the entry was read in, which its text or its size may have settled.
  let unit, readIn;
  let isConvertible = false;
  const input = textInput(field, sheet, { inputmode: "decimal" }, unitOfTyping);

  /** Always the one on show: 12 typed over "9 mg/dL" is in mg/dL. */
  function unitOfTyping() {
    if (symbol.textContent !== unit) chooseUnit(sheet.bed, field, symbol.textContent);
    return symbol.textContent;
  }

  // A value that was accepted keeps its quantity. One still being typed, or refused, is given the new unit.
  function nextUnit() {
    const next = field.units[(field.units.indexOf(symbol.textContent) + 1) % field.units.length];
    const { entries, drafts } = sheet.bed;
    chooseUnit(sheet.bed, field, next);
    if (readIn && isConvertible) entries[field.name] = { ...entries[field.name], unit: readIn };
    if (!isConvertible && input.value.trim()) return sheet.enter(field.name, input.value, next);
    // A box that has just been emptied is about to be typed in.
    if (drafts[field.name]) drafts[field.name].unit = next;
    sheet.redraw();
  }

  const id = `field-${field.name}-unit`;
  const symbol =
    field.units.length > 1
      ? button(".unit", "", nextUnit, { id, title: "Change the unit", ...keepsFocus })
      : h("span.unit", { id });
  // A decimal keypad may have no slash.
  const typeSlash = () => {
    input.setRangeText("/", input.selectionEnd, input.selectionEnd, "end");
    input.dispatchEvent(new Event("input"));
  };
  const slash = field.pairedWith && button(".slash", "/", typeSlash, { "aria-label": "Type a slash", ...keepsFocus });
  const { element, showLines } = frame(field, sheet, "number", h(".box", {}, input, symbol, slash));

  function show(reading, isFresh) {
    const entry = sheet.bed.entries[field.name];
    const draft = sheet.bed.drafts[field.name];
    const wanted = preferredUnit(sheet.bed, field);
    const converted = entry && !draft && isFresh && entry.unit !== wanted && reading.amounts?.[wanted];
    const typed = draft ?? entry;
    unit = converted || !typed ? wanted : typed.unit;
    isConvertible = Boolean(
      entry && !draft && !field.keepsItsNumber && !(isFresh && reading.error && !reading.amounts),
    );
    setText(input, converted || (typed?.text ?? ""));
    readIn = entry && isFresh && reading.unit;
    say(symbol, (!converted && readIn) || unit);
    // "14 months" must not stand beside "years".
    set(symbol, { hidden: NAMES_ITS_UNIT.test(input.value) && !(readIn && field.units.length > 1) });
    const echo =
      isFresh &&
      entry &&
      (converted && readIn === entry.unit ? `Entered as ${entry.text} ${entry.unit}` : reading.echo);
    showLines(reading, isFresh, entry ? echo : reading.derived && `Calculated: ${reading.derived}`);
  }

  return { element, show };
}

/** A row of radio buttons. Tapping the chosen one again takes the answer back to unknown. */
export function segments(name, options, choose, attributes, press = () => {}) {
  let chosen;
  const after = (text) => (text === chosen ? "" : text);
  const radios = options.map(({ text }) =>
    h("input", {
      type: "radio",
      name,
      value: text,
      autocomplete: "off",
      onpointerdown: () => press(after(text)),
      onclick: () => choose(after(text)),
    }),
  );
  const labels = options.map(({ label }, place) => h("label", {}, radios[place], h("span", {}, label)));

  function show(text) {
    chosen = text;
    for (const radio of radios) set(radio, { checked: radio.value === text });
  }

  return { element: h(".segments", { role: "radiogroup", ...attributes }, labels), show };
}

export function choiceField(field, sheet) {
  // A finger stays down for about as long as the server takes.
  let pressed;
  const press = (text) => sheet.askAhead(field.name, (pressed = { text, at: Date.now() }));

  function choose(text) {
    const at = pressed?.text === text ? pressed.at : undefined;
    pressed = null;
    sheet.enter(field.name, text, undefined, at);
  }

  const group = segments(field.name, field.options, choose, { "aria-labelledby": `field-${field.name}-label` }, press);
  // A press that came to nothing must not lend its time to a choice made with a key.
  group.element.addEventListener("keydown", () => (pressed = null));
  const letters = field.options.map((option) => option.label).join("").length;
  const size = field.options.length > 6 ? "many" : letters > 12 || field.options.length > 3 ? "wide" : "narrow";
  const { element, showLines } = frame(field, sheet, size, group.element);

  function show(reading, isFresh) {
    const entry = sheet.bed.drafts[field.name] ?? sheet.bed.entries[field.name];
    group.show(entry?.text ?? sheet.form.defaults[field.name]);
    // A record, or another version, can have put it in words that no tap has.
    const unlisted =
      entry?.text && !field.options.some(({ text }) => text === entry.text) && `Entered as ${entry.text}`;
    const implied = reading.derived ? `From other entries: ${reading.derived}` : reading.said;
    showLines(reading, isFresh, entry ? unlisted : implied);
  }

  return { element, show };
}
