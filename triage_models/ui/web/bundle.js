/** "Fill from a FHIR bundle". Nothing is written until the user has seen the values and said whose they are. */

import { describe, newPatient, twoLines } from "./beds.js";
import { notify, question } from "./dialogs.js";
import { button, h } from "./dom.js";
import { ask, Refused } from "./server.js";
import { write } from "./sheet.js";
import { admit, currentBed, isEmpty } from "./ward.js";

const list = (lines) =>
  h(
    "ul",
    {},
    lines.map((line) => h("li", {}, line)),
  );

function preview({ used, errors, skipped, skippedCount }) {
  const rest = skippedCount - skipped.length;
  return h(
    ".preview",
    { tabindex: 0 },
    errors.length > 0 && h(".refused", {}, list(errors)),
    used.length ? list(used) : h("p", {}, "It holds no value that can be used."),
    skippedCount > 0 &&
      h(
        "details",
        {},
        h("summary", {}, `Not used: ${skippedCount}`),
        list(rest ? [...skipped, `and ${rest} more`] : skipped),
      ),
  );
}

function destinations(offer, { bed, site }) {
  if (!offer.used.length) return [];
  if (isEmpty(bed)) return [{ value: "same", label: `Fill ${bed.label}`, main: true }];
  const replaced = Object.keys(offer.values).filter(
    (name) => bed.entries[name] && bed.entries[name].text !== offer.values[name].text,
  );
  const effect = replaced.length
    ? `Replaces ${replaced.map((name) => site.fields[name].label).join(", ")}`
    : "Replaces nothing";
  return [newPatient(), { value: "same", label: twoLines(`Add to ${bed.label} (${describe(bed)})`, effect) }];
}

async function propose(offer, earlier, sheet) {
  const chosen = await question({
    title: offer.at ? `In this file, as of ${offer.at}` : "In this file",
    body: preview(offer),
    choices: [
      ...destinations(offer, sheet),
      ...(earlier
        ? [
            {
              value: "earlier",
              label: twoLines(`Read it as of ${earlier.at}`, "Its values are too old to describe the patient now"),
            },
          ]
        : []),
      { label: "Cancel" },
    ],
  });
  if (chosen === "earlier") return propose(earlier, null, sheet);
  if (!chosen) return;
  if (chosen === "new") admit();
  write(chosen === "new" ? currentBed() : sheet.bed, offer.values, offer.at ? `FHIR of ${offer.at}` : "FHIR");
  sheet.redraw();
}

export function bundleUpload(sheet) {
  async function onchange() {
    const [file] = picker.files;
    if (!file) return;
    notify("Reading the file…");
    try {
      const { now, then } = await ask("bundle", file);
      notify("");
      if (sheet.bed === currentBed()) await propose(now, then, sheet);
      else notify("The bed changed while the file was read, so nothing was filled.");
    } catch (error) {
      notify("");
      const reason = error instanceof Refused ? error.message : "There is no connection.";
      await question({
        title: "Nothing was filled",
        body: h("p", {}, reason),
        choices: [{ label: "Close", main: true }],
      });
    }
    picker.value = "";
  }

  const picker = h("input", {
    type: "file",
    accept: ".json,application/json,application/fhir+json",
    hidden: true,
    onchange,
  });
  return [button("", "Fill from a FHIR bundle", () => picker.click()), picker];
}
