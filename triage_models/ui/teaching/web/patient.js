/** The fictional patients to choose from, and the one who is chosen. */

import { button, h, part, say, twoLines } from "../../web/dom.js";
import { choices } from "./controls.js";

export function examples(set) {
  // A patient whom the class pinned stays, to be compared with this one. Try's pin belongs to its own example.
  const choose = (place) =>
    set(({ pinned }) => ({
      example: Number(place),
      changes: {},
      pinned: pinned?.isByTry ? null : pinned,
      sweep: null,
      outcome: null,
      step: 0,
    }));
  const draw = ({ title, isFailure }) => twoLines(title, isFailure ? "Fictional · where it fails" : "Fictional");
  return choices(".examples", "Fictional patients", choose, draw);
}

/** The outcome that the curve and the waterfall follow, where the setting has several. */
export function outcomes(set) {
  const draw = ({ label, percent }) => twoLines(percent, label);
  const tabs = choices(".outcomes", "Outcome", (outcome) => set({ outcome, step: 0 }), draw);
  return { element: tabs.element, show: (result) => tabs.show(result?.outcomes, result?.outcome) };
}

export function patientCard(set) {
  let changes;
  const [heading, story, point] = [h("h2"), h("p.story"), h("p.moral")];
  const twist = button(".twist", "", () =>
    set(({ example }) => ({ pinned: { example, changes: {}, isByTry: true }, changes })),
  );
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
