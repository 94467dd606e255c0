/** Move one input, and watch the curve and the waterfall. */

import { button, h, keyed, part, say } from "../../web/dom.js";
import { waterfallPlot } from "../../web/plots.js";
import { cautions, floorBanner } from "../../web/result.js";
import { choices, slider } from "./controls.js";
import { curvePlot } from "./curve.js";
import { examples, outcomes, patientCard } from "./patient.js";

const ASSOCIATION =
  "This is association, not the effect of a treatment. It compares patients who arrived with different values.";

export function whatIfView(set) {
  let answer, tried;
  const enter = (text) => set(({ changes }) => ({ changes: { ...changes, [answer.sweep.name]: text } }));

  const picker = examples(set);
  const card = patientCard(set);

  const inputs = h("select", {
    "aria-label": "Input to sweep",
    onchange: ({ target }) => set({ sweep: target.value }),
  });
  const showInputs = keyed(inputs, (labels) =>
    Object.entries(labels).map(([value, label]) => h("option", { value }, label)),
  );
  const blank = button("", "Leave blank", () => enter(""));
  const pin = button("", "", () =>
    set(({ pinned, example, changes }) => ({ pinned: pinned ? null : { example, changes } })),
  );
  const scale = slider("sweep", ({ text }) => enter(text));
  const options = choices(".options", "Value", (place) => enter(answer.sweep.stops[place].text));
  const [curve, waterfall, change] = [curvePlot(), waterfallPlot("explanation"), waterfallPlot("difference")];
  const gaps = part(".gaps", (texts) => texts.map((text) => h("p", {}, text)));
  const compared = h("b");
  const comparison = h(
    ".comparison",
    {},
    h("p", {}, compared, h("small", {}, " ◇ and dashes mark the pinned patient.")),
    change.element,
  );

  const [floor, notes, tabs] = [floorBanner(), cautions(), outcomes(set)];
  const [aside, caveat] = [h("p.aside"), h("p.caveat")];
  const [figure, sentence] = [h("b.percent"), h("p", { id: "teaching-risk", role: "status" })];
  const risk = h(".risk", {}, figure, sentence);
  const tags = part(".band", ({ band, bandWords, stage }) => [
    stage && h("span", {}, stage),
    h(`span.${band}`, {}, bandWords),
  ]);

  const element = h(
    ".what-if",
    {},
    picker.element,
    card.element,
    h(
      "section.sweep",
      { "aria-label": "What if" },
      h(".actions", {}, inputs, blank, pin),
      scale.element,
      options.element,
      curve.element,
      gaps.element,
      comparison,
      h("p.association", {}, ASSOCIATION),
    ),
    h(
      "section.answer",
      { "aria-label": "Result for the fictional patient" },
      floor.element,
      risk,
      tags.element,
      notes.element,
      tabs.element,
      waterfall.element,
      aside,
      caveat,
    ),
  );

  function show(latest, asked, isLatest) {
    answer = latest;
    const { sweep, case: shown } = answer;
    picker.show(shown.examples, asked.example);
    card.show(shown);
    showInputs(answer.inputs);
    if (isLatest) inputs.value = sweep.name;
    blank.disabled = sweep.here === null || !answer.mayBeBlank;
    say(pin, asked.pinned ? "Unpin" : "Pin patient");
    scale.element.hidden = sweep.isChoice;
    scale.show(sweep.label, sweep, isLatest);
    options.show(sweep.isChoice && sweep.stops.map(({ label }) => label), sweep.here);
    gaps.show(answer.gaps);
    comparison.hidden = !answer.comparison;
    say(compared, answer.comparison?.sentence ?? "");
    floor.show(shown);
    say(figure, shown.result?.percent ?? "");
    say(sentence, shown.sentence);
    tags.show(shown.result);
    notes.show(shown.notes);
    tabs.show(shown.result);
    say(aside, shown.result?.aside ?? "");
    say(caveat, shown.caveat);
    curve.show(answer.curve);
    waterfall.show(answer.waterfall);
    change.show(answer.comparison?.chart);
    // On a phone the result is far below Try.
    if (asked.pinned?.isByTry && asked.pinned !== tried) risk.scrollIntoView({ block: "nearest" });
    tried = asked.pinned;
  }

  return { element, show };
}
