/** A crowd at an alarm threshold. Each group has its own shape. */

import { h, part, say, svg } from "../../web/dom.js";
import { choices, slider } from "./controls.js";

const [COLUMNS, COLUMNS_OF_SMALL, WIDTH, HEIGHT] = [50, 200, 12, 15];
const PERSON = "m3.8 3.6a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0m-1.8 9.9v-2.5a4 4 0 0 1 8 0v2.5z";
const SHAPES = {
  caught: PERSON,
  missed: "m2.2 3.7l7.6 8.6m0-8.6l-7.6 8.6",
  alarmed: PERSON,
  quiet: "m4.4 8a1.6 1.6 0 1 0 3.2 0a1.6 1.6 0 1 0-3.2 0",
};
// Ten thousand people are too small for their outlines to be seen, and too many to redraw under a finger.
const SMALL_SHAPES = {
  caught: "m1 1h10v13h-10z",
  missed: "m2 2l8 11m0-11l-8 11",
  alarmed: "m2 2h8v11h-8z",
  quiet: "m4 5h4v5h-4z",
};

const total = (groups) => groups.reduce((sum, { drawn }) => sum + drawn, 0);

/** One path for each group: a thousand elements would make the sliders lag. */
function drawPeople(groups, columns, shapes = SHAPES) {
  let place = 0;
  const next = () => `M${(place % columns) * WIDTH} ${Math.floor(place++ / columns) * HEIGHT}`;
  const paths = groups.map(({ kind, drawn }) =>
    svg("path", { class: kind, d: Array.from({ length: drawn }, () => next() + shapes[kind]).join("") }),
  );
  const rows = Math.ceil(place / columns);
  return svg("svg", { viewBox: `0 0 ${columns * WIDTH} ${rows * HEIGHT}`, "aria-hidden": "true" }, paths);
}

function drawCrowd(groups) {
  const everyone = total(groups);
  if (everyone <= 1000) return h(".everyone", {}, drawPeople(groups, COLUMNS));
  const withOutcome = groups.slice(0, 2);
  return [
    h("p", {}, `The ${total(withOutcome)} with the outcome, enlarged`),
    drawPeople(withOutcome, COLUMNS),
    h("p", {}, `All ${everyone.toLocaleString("en")}`),
    h(".everyone.small", {}, drawPeople(groups, COLUMNS_OF_SMALL, SMALL_SHAPES)),
  ];
}

const drawKey = (groups) =>
  groups.map(({ kind, count, label, meaning }) =>
    h(
      "li",
      { "data-kind": kind },
      drawPeople([{ kind, drawn: 1 }], 1),
      h("span", {}, h("b", {}, count), ` ${label} `, h("small", {}, meaning)),
    ),
  );

export function thresholdsView(set) {
  const afresh = { threshold: null, prevalence: null };
  const settings = choices(".options", "Setting", (setting) => set({ setting, ...afresh }));
  const outcomes = choices(".options", "Outcome", (outcome) => set({ outcome, ...afresh }));
  const threshold = slider("threshold", ({ value }) => set({ threshold: value }));
  const prevalence = slider("prevalence", ({ value }) => set({ prevalence: value }));
  const [heading, sentence, source] = [h("h2"), h("p.verdict", { role: "status" }), h("p.source")];
  const key = part("ul.key", drawKey);
  const people = part(".people", drawCrowd);
  people.element.role = "img";
  const crowd = h("section.crowd", { "aria-label": "The people" }, heading, key.element, people.element);
  const element = h(
    ".thresholds",
    {},
    h(
      "section.dials",
      { "aria-label": "Threshold and prevalence" },
      settings.element,
      outcomes.element,
      threshold.element,
      prevalence.element,
      sentence,
      source,
    ),
    crowd,
  );

  function show(answer, _, isLatest) {
    const { groups } = answer;
    settings.show(answer.settings, answer.setting);
    outcomes.show(answer.outcomes, answer.outcome);
    say(sentence, answer.sentence);
    say(source, answer.source ?? "");
    crowd.hidden = threshold.element.hidden = prevalence.element.hidden = !groups;
    if (!groups) return;
    threshold.show("Alarm at a risk of", answer.threshold, isLatest);
    prevalence.show("Prevalence", answer.prevalence, isLatest);
    say(heading, answer.heading);
    key.show(groups);
    people.show(groups);
    people.element.ariaLabel = `${answer.heading}: ${groups.map(({ count, label }) => `${count} ${label}`).join(", ")}.`;
  }

  return { element, show };
}
