/** One patient in both eras of COVID-19, beside what each era's model expected of real visits. */

import { h, part, say } from "../../web/dom.js";
import { slider } from "./controls.js";
import { curvePlot } from "./curve.js";

const drawRisks = (risks) =>
  risks.map(({ era, label, percent, sentence }) =>
    h(`.era.${era}`, {}, h("b", {}, percent), h("p", {}, h("b", {}, `${label}. `), sentence)),
  );

const drawBar = ({ kind, label, text, share }) =>
  h(`li.${kind}`, {}, h("span", {}, label), " ", h("b", {}, text), h("i", { style: `width: ${100 * share}%` }));

const finding = (title) =>
  part("", ({ words, bars }) => [h("h3", {}, title), h("ul.bars", {}, bars.map(drawBar)), h("p", {}, words)]);

export function erasView(set) {
  const [story, heading, why, moral, source] = ["p.story", "h2", "p", "p.moral", "p.source"].map((each) => h(each));
  const values = part("ul.values", (labels) => labels.map((label) => h("li", {}, label)));
  const age = slider("era-age", ({ text }) => set({ age: text }));
  const [risks, curve] = [part("", drawRisks), curvePlot()];
  risks.element.role = "status";
  const [ranking, level] = [finding("The pandemic model ranks well"), finding("Yet its figures are far too high")];
  const element = h(
    ".eras",
    {},
    h(
      "section.patient",
      { "aria-label": "Fictional patient" },
      h("h2", {}, "One fictional patient, two eras"),
      h("", {}, story, values.element),
      age.element,
      risks.element,
      curve.element,
    ),
    h(
      "section",
      { "aria-label": "Real visits" },
      heading,
      ranking.element,
      level.element,
      h("", {}, h("h3", {}, "Why"), why, moral),
      source,
    ),
  );

  function show(answer, _, isLatest) {
    say(story, answer.story);
    values.show(answer.values);
    age.show(answer.sweep.label, answer.sweep, isLatest);
    risks.show(answer.risks);
    curve.show(answer.curve);
    say(heading, answer.heading);
    ranking.show(answer.ranking);
    level.show(answer.level);
    say(why, answer.why);
    say(moral, answer.moral);
    say(source, answer.source);
  }

  return { element, show };
}
