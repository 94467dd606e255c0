/** "Copy to note" and the print view. The bed's label is added here, because it never leaves the browser. */

import { describe } from "./beds.js";
import { notify, tell } from "./dialogs.js";
import { clock, h } from "./dom.js";

export const now = () => `${new Date().toLocaleDateString("sv")} ${clock(Date.now())}`;

export function heading(form, bed) {
  const warning = bed.isExample ? "FICTIONAL EXAMPLE, NOT A PATIENT\n" : "";
  return `${warning}${form.title}, ${bed.label} (${describe(bed)}), ${now()}`;
}

export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    notify("Copied. Paste it into the note.");
  } catch {
    // A tablet on plain HTTP has no clipboard interface.
    const box = h("textarea", { readonly: true, rows: 12, "aria-label": "Note" }, text);
    const closed = tell("Copy this text", box);
    await Promise.resolve();
    box.select();
    if (document.execCommand("copy")) box.before(h("p", {}, "Copied. Paste it into the note."));
    await closed;
  }
}
