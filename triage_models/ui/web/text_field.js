/** Complaints and injuries: free text, with completions while typing and a chip for each thing that was read. */

import { button, fill, h, keepsFocus, part, say, set, tappedOnce } from "./dom.js";
import { frame, setText, textInput } from "./fields.js";
import { ask } from "./server.js";

const PAUSE = 70;
const LONG_PAUSE = 200;
const SIGNS = { Remove: "×", Retype: "✎", "Count as present": "+" };

export function textField(field, sheet) {
  const list = h(".suggestions", {
    id: `field-${field.name}-list`,
    role: "listbox",
    "aria-label": "Suggestions",
    hidden: true,
    ...keepsFocus,
  });
  const input = textInput(field, sheet, {
    placeholder: field.placeholder,
    role: "combobox",
    "aria-autocomplete": "list",
    "aria-controls": list.id,
    "aria-expanded": "false",
  });
  const message = h("p.no-match", { "aria-live": "polite" });
  let options = [];
  let active = -1;
  let caret = 0;
  let pause, longPause;

  function offer(found, first = -1, words = "") {
    clearTimeout(pause);
    say(message, words);
    if (!found.length && !options.length) return;
    options = found;
    fill(
      list,
      options.map((option, place) =>
        h("", { id: `${list.id}-${place}`, role: "option", onclick: () => pick(option) }, option.label),
      ),
    );
    list.hidden = !options.length;
    input.ariaExpanded = String(options.length > 0);
    activate(options.length ? first : -1);
  }

  function activate(place) {
    active = place;
    [...list.children].forEach((option, each) => (option.ariaSelected = String(each === place)));
    input.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
  }

  async function search() {
    const text = input.value;
    const end = input.selectionEnd;
    // The result panel reports a lost connection, and typing goes on without completions.
    const found = await ask("suggest", JSON.stringify({ field: field.name, text: text.slice(0, end) })).catch(
      () => null,
    );
    if (!found || input.value !== text || document.activeElement !== input) return;
    caret = end;
    offer(found.options, found.preselect ? 0 : -1, found.message);
    list.firstChild?.scrollIntoView({ block: "nearest" });
  }

  function askAhead() {
    const typed = sheet.bed.drafts[field.name];
    if (typed) sheet.askAhead(field.name, typed);
  }

  function pick(option) {
    const rest = input.value.slice(caret).replace(/^[\s,;]+/, "");
    offer([]);
    sheet.enter(field.name, option.text + rest);
  }

  input.addEventListener("input", () => {
    offer([]);
    pause = setTimeout(search, PAUSE);
    clearTimeout(longPause);
    longPause = setTimeout(askAhead, LONG_PAUSE);
  });
  input.addEventListener("blur", () => offer([]));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && options.length) activate(Math.min(Math.max(active + step, 0), options.length - 1));
    else if (event.key === "Enter" && active >= 0) pick(options[active]);
    else if (event.key === "Escape") offer([]);
    else return;
    event.preventDefault();
  });
  // A text box would join pasted lines with nothing but a space, or with nothing at all.
  input.addEventListener("paste", (event) => {
    const lines = event.clipboardData
      .getData("text")
      .trim()
      .split(/\s*[\r\n]\s*/);
    if (lines.length < 2) return;
    event.preventDefault();
    input.setRangeText(
      lines.map((line) => line.replace(/^\d{1,2}[.)]\s+/, "")).join("; "),
      input.selectionStart,
      input.selectionEnd,
      "end",
    );
    input.dispatchEvent(new Event("input"));
  });

  function retype(word) {
    const start = input.value.toLowerCase().indexOf(word.toLowerCase());
    input.focus();
    if (start >= 0) input.setSelectionRange(start, start + word.length);
    search();
  }

  const chips = part(".chips", (read) =>
    read.map((chip) => {
      const act = () => ("word" in chip ? retype(chip.word) : sheet.enter(field.name, chip.text));
      const content = [h("span", {}, chip.label), h("i", { "aria-hidden": "true" }, SIGNS[chip.action])];
      return button(`.chip.${chip.kind}`, content, tappedOnce(act), { title: chip.action, ...keepsFocus });
    }),
  );
  const { element, showLines } = frame(
    field,
    sheet,
    `text.${field.name}`,
    h("", {}, h(".box", {}, input), h(".read", {}, list, message, chips.element)),
  );

  function show(reading, isFresh) {
    const entry = sheet.bed.entries[field.name];
    setText(input, (sheet.bed.drafts[field.name] ?? entry)?.text ?? "");
    chips.show(entry && reading.chips);
    set(chips.element, { inert: !isFresh });
    showLines(reading, isFresh, "");
  }

  return { element, show, reset: () => offer([]) };
}
