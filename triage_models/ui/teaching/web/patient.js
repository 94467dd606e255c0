/** The fictional patients to choose from, and the one who is chosen. */

import { button, h, say } from "../../web/dom.js";
import { part } from "../../web/result.js";
import { choices } from "./controls.js";

export function examples(set) {
  const choose = (place) => set({ example: Number(place), changes: {}, sweep: null, step: 0 });
  const draw = ({ title, isFailure }) => [
    h("b", {}, title),
    " ",
    h("small", {}, isFailure ? "Fictional · where it fails" : "Fictional"),
  ];
  return choices(".examples", "Fictional patients", choose, draw);
}

export function patientCard(set) {
  let changes;
  const [heading, story, point] = [h("h2"), h("p.story"), h("p.moral")];
  const twist = button(".twist", "", () => set(({ example }) => ({ pinned: { example, changes: {} }, changes })));
  const values = part("ul.values", (all) =>
    all.map(({ label, isChanged }) => h(isChanged ? "li.changed" : "li", {}, label)),
  );
  const restore = button("", "Undo changes", () => set({ changes: {}, pinned: null }));
  const element = h(
    "section.patient",
    { "aria-label": "Fictional patient" },
    heading,
    h("", {}, story, values.element),
    h("", {}, point, h(".actions", {}, twist, restore)),
  );

  function show(shown) {
    const isChanged = shown.values.some((each) => each.isChanged);
    changes = shown.twist.changes;
    say(heading, isChanged ? "Fictional patient, since changed" : "Fictional patient");
    say(twist, `Try: ${shown.twist.label}`);
    say(story, shown.story);
    say(point, shown.point);
    values.show(shown.values);
    restore.disabled = !isChanged;
  }

  return { element, show };
}
