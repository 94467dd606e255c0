/** Repeat observations on the form: the tap that starts a set, and the table of the sets so far. */

import { question } from "./dialogs.js";
import { button, clock, h, part, say, set, table, tappedOnce } from "./dom.js";
import { hasObservations, lastObserved, overwritten, splitSet, startSet } from "./observations.js";

/** `remove`, if given, is offered on the time of each earlier set. */
export function trendTable({ words, direction, times, rows }, remove, earlier = 0) {
  const heading = (time, place) =>
    place < earlier ? button("", time, () => remove(place, time), { title: "Remove this set" }) : time;
  const drawRow = ({ label, cells, isWorse }) => {
    const values = cells.map((cell) => h("td", {}, cell));
    return h(isWorse ? "tr.worse" : "tr", {}, h("th", { scope: "row" }, label), values);
  };
  const sets = table(["Set", ...times.map(heading)], h("tbody", {}, rows.map(drawRow)));
  return [
    words && h(`p.direction.${direction}`, {}, words),
    h(".sets", { tabindex: 0, role: "group", "aria-label": "Sets of observations" }, sets),
  ];
}

export function repeatObservations(sheet, started) {
  const { site } = sheet;

  function repeat() {
    if (!hasObservations(site, sheet.bed)) return;
    sheet.change("the new set of observations", (bed) => startSet(site, bed));
    started();
  }

  async function remove(place, time) {
    const { bed } = sheet;
    const isSure = await question({
      title: `The set of ${time}`,
      body: h("p", {}, "Remove it if it holds a slip, or is another patient's."),
      choices: [{ value: true, label: "Remove this set" }, { label: "Cancel" }],
    });
    if (isSure && bed === sheet.bed) sheet.change("removing a set", () => (bed.sets = bed.sets.toSpliced(place, 1)));
  }

  const when = h("small");
  const start = button(".repeat", "Repeat observations", repeat);
  const keepBoth = () => sheet.change("the new set of observations", (bed) => splitSet(site, bed));
  const offer = part(".overwritten", (changes) => [
    h("p", {}, `Counted as a correction: ${changes.join(", ")}.`),
    button("", "No, it is a new set", tappedOnce(keepBoth)),
  ]);
  const observed = part(".observed", ([trend, earlier]) => trendTable(trend, remove, earlier));

  const changesIn = (bed) =>
    overwritten(site, bed)
      .filter(([, { text, was }]) => text !== was.text)
      .map(([name, { text, was }]) => `${site.fields[name].label} ${was.text} → ${text}`);

  /** `asked` is the request that `trend` answers. */
  function show(trend, asked, isUpToDate) {
    const { bed } = sheet;
    const isBegun = hasObservations(site, bed);
    const changes = changesIn(bed);
    const time = isBegun ? clock(lastObserved(site, bed)) : "enter what you measure";
    say(when, bed.sets.length ? `Set ${bed.sets.length + 1} · ${time}` : isBegun ? time : "");
    set(start, { disabled: !isBegun && !Object.keys(bed.drafts).some((name) => site.fields[name]?.isObservation) });
    offer.show(changes.length > 0 && changes);
    observed.show(trend && [trend, asked.earlier.length]);
    set(observed.element, { inert: Boolean(trend) && !isUpToDate });
  }

  return { head: [when, start], foot: [offer.element, observed.element], show, shape: () => changesIn(sheet.bed) };
}
