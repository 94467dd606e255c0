/** 1,000 people at an alarm threshold. Each group has its own shape. */

import { h, say } from "../../web/dom.js";
import { part } from "../../web/result.js";
import { choices, slider } from "./controls.js";

const [COLUMNS, ROWS, WIDTH, HEIGHT] = [50, 20, 12, 15];
const PERSON = "m3.8 3.6a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0m-1.8 9.9v-2.5a4 4 0 0 1 8 0v2.5z";
const SHAPES = {
  caught: PERSON,
  missed: "m2.2 3.7l7.6 8.6m0-8.6l-7.6 8.6",
  alarmed: PERSON,
  quiet: "m4.4 8a1.6 1.6 0 1 0 3.2 0a1.6 1.6 0 1 0-3.2 0",
};

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** One path for each group: a thousand elements would make the sliders lag. */
function drawPeople(groups, columns, rows) {
  let place = 0;
  const next = () => `M${(place % columns) * WIDTH} ${Math.floor(place++ / columns) * HEIGHT}`;
  const paths = groups.map(({ kind, drawn }) =>
    svg("path", { class: kind, d: Array.from({ length: drawn }, () => next() + SHAPES[kind]).join("") }),
  );
  return svg("svg", { viewBox: `0 0 ${columns * WIDTH} ${rows * HEIGHT}`, "aria-hidden": "true" }, ...paths);
}

const drawKey = (groups) =>
  groups.map(({ kind, count, label, meaning }) =>
    h(
      "li",
      { "data-kind": kind },
      drawPeople([{ kind, drawn: 1 }], 1, 1),
      h("span", {}, h("b", {}, count), ` ${label} `, h("small", {}, meaning)),
    ),
  );

export function thresholdsView(set) {
  const settings = choices(".options", "Setting", (setting) => set({ setting, threshold: null, prevalence: null }));
  const threshold = slider("threshold", ({ value }) => set({ threshold: value }));
  const prevalence = slider("prevalence", ({ value }) => set({ prevalence: value }));
  const [heading, sentence, source] = [h("h2"), h("p.verdict", { role: "status" }), h("p.source")];
  const key = part("ul.key", drawKey);
  const people = part(".people", (groups) => drawPeople(groups, COLUMNS, ROWS));
  people.element.role = "img";
  const crowd = h("section.crowd", { "aria-label": "1,000 people" }, heading, key.element, people.element);
  const element = h(
    ".thresholds",
    {},
    h(
      "section.dials",
      { "aria-label": "Threshold and prevalence" },
      settings.element,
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
