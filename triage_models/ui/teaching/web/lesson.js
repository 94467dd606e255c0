/** One waterfall, a row at a time. */

import { button, h, say } from "../../web/dom.js";
import { waterfallPlot } from "../../web/plots.js";
import { cautions, floorBanner } from "../../web/result.js";
import { examples, outcomes, patientCard } from "./patient.js";

export function lessonView(set) {
  let last = 0;
  let isStepping = false;
  const go = (by) => () => {
    isStepping = true;
    set(({ step }) => ({ step: Math.max(0, Math.min(last, Math.min(step, last) + by)) }));
  };
  const [floor, notes, tabs] = [floorBanner(), cautions(), outcomes(set)];
  const [picker, card, waterfall] = [examples(set), patientCard(set), waterfallPlot("explanation")];
  const [count, heading, words] = [h("p.count"), h("h2"), h("p")];
  const [back, next] = [button("", "Back", go(-1)), button(".main", "Next bar", go(1))];
  const narration = h(
    ".narration",
    {},
    h(".actions", {}, count, back, next),
    h(".words", { role: "status" }, heading, words),
  );
  const element = h(
    ".lesson",
    {},
    picker.element,
    card.element,
    h(
      "section.reading",
      { "aria-label": "Read the waterfall" },
      floor.element,
      notes.element,
      tabs.element,
      narration,
      waterfall.element,
    ),
  );

  /** The whole waterfall if it fits under the narration, so that the page moves once and not at every step. */
  function follow() {
    for (const each of [waterfall.element, waterfall.element.querySelector(".marked")]) {
      each.style.scrollMargin = `${narration.offsetHeight}px 0 0.5em`;
      each.scrollIntoView({ block: "nearest" });
    }
  }

  function show({ case: shown, steps = [["", shown.sentence]], step = 0, waterfall: chart }, asked, isLatest) {
    last = steps.length - 1;
    picker.show(shown.examples, asked.example);
    card.show(shown);
    floor.show(shown);
    notes.show(shown.notes);
    tabs.show(shown.result);
    say(count, `Step ${step + 1} of ${steps.length}`);
    say(heading, steps[step][0] || "No waterfall");
    say(words, steps[step][1]);
    // Not `disabled`, which would drop the keyboard's focus at the last step.
    back.ariaDisabled = String(step === 0);
    next.ariaDisabled = String(step === last);
    waterfall.show(chart);
    if (isStepping && chart) follow();
    if (isLatest) isStepping = false;
  }

  return { element, show };
}
