/** Everyone on this tablet, most urgent first. Printed, it is the handover sheet. */

import { isUpToDate } from "./answers.js";
import { floorBadge, summaryOf, waitOf, who } from "./beds.js";
import { notify } from "./dialogs.js";
import { button, clock, dayAndClock, fill, h, keyed, say, set, table, tappedOnce, twoLines } from "./dom.js";
import { now } from "./note.js";
import { ward } from "./storage.js";
import { bringBack, departures } from "./undo.js";
import { chooseBed, isEmpty } from "./ward.js";

const COLUMNS = ["Bed", "Floor", "Findings", "NEWS2", "Direction", "Last set"];
const ARROWS = { worse: "▲", better: "▽", same: "" };

const duration = (minutes) => (minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`);

/** Python ranks by urgency. A bed that it has not ranked could be anyone, so it leads; an example comes last. */
function byUrgency(one, other) {
  const order = ({ isExample, summary, wait }) => [
    isExample,
    ...(summary?.rank ?? [0]),
    !wait.isOverdue,
    -wait.minutes,
  ];
  const [first, second] = [order(one), order(other)];
  return first.map((value, place) => value - second[place]).find(Boolean) ?? 0;
}

function cells({ label, person, isExample, summary, wait, doubt }) {
  const small = (text) => text && h("small", {}, text);
  const named = (column, ...content) => h("td", { "data-column": column }, content);
  const { floor, level, complaint, findings = [], vitals = [], news2, direction, change, interval } = summary ?? {};
  return [
    h("th", { scope: "row" }, button(isExample ? ".example" : "", twoLines(label, person)), small(complaint)),
    named("Floor", floorBadge(floor), small(level && `Triaged ${level}`)),
    named(
      "Findings",
      doubt && h("b.doubt", {}, doubt),
      findings.length > 0 && h("b.flagged", {}, findings.join(" • ")),
      h(
        "small.vitals",
        {},
        vitals.map((each, place) => [place > 0 && " · ", h("span", {}, each)]),
      ),
    ),
    named("NEWS2", news2 && h("b", {}, news2)),
    named(
      "Direction",
      direction &&
        h(`b.${direction}`, {}, h("span", { "aria-hidden": "true" }, ARROWS[direction]), " ", summary.directionWord),
      small(change),
    ),
    named(
      "Last set",
      h("b", {}, wait.observed ? `${duration(Math.max(wait.minutes, 0))} ago` : "None yet"),
      " ",
      wait.isOverdue && h("span.overdue", {}, "Overdue"),
      small([wait.observed && dayAndClock(wait.observed), interval].filter(Boolean).join(" · ")),
    ),
  ];
}

function doubtAbout(bed) {
  if (!summaryOf(bed)) return "Not checked yet";
  if (!isUpToDate(bed)) return "Not up to date";
  if (Object.keys(bed.drafts).length) return "An entry is unfinished";
  return summaryOf(bed).problem ?? (bed.unread.length > 0 && "The record was not all read");
}

export function board(site, showBed) {
  const rows = new WeakMap();
  const body = h("tbody");
  const stamp = h("p.stamp");
  const nobody = h("p.nobody", {}, "Nobody has been entered on this tablet.");
  const list = table(COLUMNS, body);
  const departed = h(".departed");
  const element = h(
    "section.board",
    { "aria-label": "Board" },
    h(
      "header",
      {},
      h("", {}, h("h2", {}, "Most urgent first"), stamp),
      button("", "Print handover", () => print()),
    ),
    list,
    nobody,
    h(
      "p.key",
      {},
      "The floor is the least urgent triage level that the findings allow. Having no floor or flag rules nothing out.",
    ),
    departed,
  );

  function rowOf(bed) {
    if (!rows.has(bed)) {
      const open = () => {
        chooseBed(bed);
        showBed();
      };
      const row = h("tr", { onclick: tappedOnce(open) });
      rows.set(bed, { element: row, show: keyed(row, cells) });
    }
    return rows.get(bed);
  }

  const drawDeparted = keyed(departed, () => [
    h("h3", {}, "Cleared or removed: tap to bring back"),
    departures()
      .toReversed()
      .map((step) => {
        const back = () => {
          notify(bringBack(step));
          showBed();
        };
        const detail = [who(step.bed), `${step.what} ${clock(step.at)}`].filter(Boolean).join(" · ");
        return button("", twoLines(step.bed.label, detail), tappedOnce(back));
      }),
  ]);

  function show() {
    const patients = ward.beds
      .filter((bed) => !isEmpty(bed))
      .map((bed) => ({
        row: rowOf(bed),
        label: bed.label,
        person: who(bed),
        isExample: bed.isExample,
        summary: summaryOf(bed),
        wait: waitOf(site, bed),
        doubt: doubtAbout(bed),
      }))
      .sort(byUrgency);
    for (const { row, ...patient } of patients) row.show(patient);
    const order = patients.map(({ row }) => row.element);
    if (order.length !== body.children.length || order.some((row, place) => row !== body.children[place]))
      fill(body, order);
    set(list, { hidden: !patients.length });
    set(nobody, { hidden: patients.length > 0 });
    say(stamp, `Handover at ${now()} · ${patients.length} on this tablet`);
    drawDeparted(departures().length > 0 && departures().map(({ id, at }) => [id, at]));
  }

  return { element, show };
}
