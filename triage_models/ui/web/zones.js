/** An aid to a score that is a sum over zones: once every zone is tapped, their total is entered. */

import { h } from "./dom.js";
import { segments } from "./fields.js";
import { save } from "./ward.js";

export function zoneAid(field, sheet) {
  const options = field.zonePoints.map((_, points) => ({ text: String(points), label: String(points) }));
  const { zones } = sheet.bed;
  const isComplete = () => field.zones.every((zone) => zones[zone]);
  const total = () => String(field.zones.reduce((sum, zone) => sum + Number(zones[zone]), 0));

  const groups = field.zones.map((zone, place) => {
    const choose = (text) => {
      const wasComplete = isComplete();
      if (text) zones[zone] = text;
      else delete zones[zone];
      save();
      if (isComplete() || wasComplete) sheet.enter(field.name, isComplete() ? total() : "", field.units[0]);
      else sheet.redraw();
    };
    return segments(`zone-${place}`, options, choose, { "aria-labelledby": `zone-${place}` });
  });
  const element = h(
    "details.zones",
    { open: Object.keys(zones).length > 0 },
    h("summary", {}, "Score it zone by zone"),
    h("p", {}, field.zonePoints.map((words, points) => `${points}\u00a0${words}`).join(" · ")),
    h(
      ".grid",
      {},
      groups.map((group, place) =>
        h("", {}, h("span.label", { id: `zone-${place}` }, field.zones[place]), group.element),
      ),
    ),
  );

  function show() {
    // A score typed over the zones' total replaces them.
    if (isComplete() && sheet.bed.entries[field.name]?.text !== total())
      field.zones.forEach((zone) => delete zones[zone]);
    groups.forEach((group, place) => group.show(zones[field.zones[place]]));
  }

  return { element, show };
}
