/** The risk along one input. Python gives every place, in percent of the plot from its lower left corner. */

import { h, keyed, svg } from "../../web/dom.js";
import { plot } from "../../web/plots.js";

const across = (place) => `${place}%`;
const up = (place) => `${100 - place}%`;
const level = (className, at) => svg("line", { class: className, x2: "100%", y1: up(at), y2: up(at) });

function drawSeries(className, { points, here, breaks }, isJoined) {
  // The line breaks where there is no risk, and where another model takes over.
  const command = (place) => (points[place - 1] && !breaks.includes(place) ? "L" : "M");
  const d = points.map((point, place) => (point ? `${command(place)}${point[0]} ${100 - point[1]}` : ""));
  const marker = ([x, y], size) =>
    svg(
      "svg",
      { class: "point", x: across(x), y: up(y) },
      className === "pinned"
        ? svg("path", { d: `M${-size} 0L0 ${-size}L${size} 0L0 ${size}Z` })
        : svg("circle", { r: size }),
    );
  return svg(
    "g",
    { class: className },
    isJoined
      ? svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, svg("path", { class: "line", d: d.join("") }))
      : points.map((point) => point && marker(point, 5)),
    points[here] && marker(points[here], 9),
  );
}

const drawCurve = ({ title, isJoined, stops, risks, current, pinned, blank, refused, handovers }) => [
  svg(
    "svg",
    {},
    refused.map(({ from, to }) => svg("rect", { x: across(from), width: across(to - from), height: "100%" })),
    risks.map(({ label, at }) => [level("grid", at), svg("text", { class: "side", x: -8, y: up(at) }, label)]),
    stops.map(({ label, at }) => [
      svg("line", { class: "grid", x1: across(at), x2: across(at), y2: "100%" }),
      svg("text", { x: across(at), y: "100%", dy: "1.3em" }, label),
    ]),
    handovers.map((at) => svg("line", { class: "handover", x1: across(at), x2: across(at), y2: "100%" })),
    blank !== null && level("blank", blank),
    pinned && drawSeries("pinned", pinned, isJoined),
    drawSeries("current", current, isJoined),
  ),
  h("p", {}, title),
];

export const curvePlot = () => plot(".curve", (element) => keyed(element, drawCurve));
