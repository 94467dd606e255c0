/**
 * Draws the gauge and the waterfall. Python gives every label, and every place in percent of its axis.
 * Their elements are made once and then changed, which a slow tablet styles and lays out in half the time.
 */

import { button, fill, h, keyed, mark, say, set, svg } from "./dom.js";

/** An image with its text alternative. `build` fills it, and returns the function that draws on it. */
export function plot(selector, build) {
  const element = h(`.plot${selector}`, { role: "img", hidden: true });
  let draw;

  function show(drawing) {
    set(element, { hidden: !drawing, ariaLabel: drawing?.text ?? null });
    if (drawing) return (draw ??= build(element))(drawing);
    // The last patient's chart must not stay in the page, even unseen.
    fill(element);
    draw = null;
  }

  return { element, show };
}

const RADIUS = 68;

function onDial(place, radius) {
  const angle = (Math.PI * place) / 100;
  return [-radius * Math.cos(angle), -radius * Math.sin(angle)].map((each) => each.toFixed(1));
}

const arc = (from, to) => `M${onDial(from, RADIUS)}A${RADIUS} ${RADIUS} 0 0 1 ${onDial(to, RADIUS)}`;
const spoke = (at, reach) => `M${onDial(at, RADIUS - reach)}L${onDial(at, RADIUS + reach)}`;

function drawDialTick({ label, at }) {
  const isEnd = at === 0 || at === 100;
  const [x, y] = isEnd ? [onDial(at, RADIUS)[0], 13] : onDial(at, RADIUS + 18 + Math.abs(at - 50) / 4);
  return [!isEnd && svg("path", { class: "tick", d: spoke(at, 9) }), svg("text", { x, y, dy: "0.3em" }, label)];
}

function buildGauge(element) {
  const [track, range, value, mean] = ["track", "interval", "value", "average"].map((name) =>
    svg("path", { class: name, d: arc(0, 100) }),
  );
  const scale = svg("g", {});
  const [bound, reading] = [svg("text", { class: "bound", y: -31 }), svg("text", { y: -1 })];
  const showScale = keyed(scale, (ticks) => ticks.map(drawDialTick));
  fill(element, svg("svg", { viewBox: "-106 -96 212 118" }, track, range, scale, value, mean, bound, reading));

  return ({ ticks, band, risk, interval, average }) => {
    // "under 0.01%" and "over 99%" take two lines.
    const [figure, word] = risk.label.split(" ").reverse();
    showScale(ticks);
    mark(range, "d", arc(interval.from, interval.to));
    mark(value, "d", arc(0, risk.at));
    mark(value, "class", `value ${band}`);
    mark(mean, "d", spoke(average.at, 12));
    mark(reading, "class", figure.length > 4 ? "reading long" : "reading");
    say(bound, word ? `${word} ` : "");
    say(reading, figure);
  };
}

export const gaugePlot = () => plot(".gauge", buildGauge);

const ONE_LINE = 25;
const MOST_ROWS = 9;
const AXIS_HEIGHT = 25;
const LOWEST_ROW = 19;

function waterfallRow() {
  const [words, figure, shape] = [document.createTextNode(""), h("b"), h("i")];
  const name = h("span", {}, words, figure);
  const element = h("", {}, name, h(".track", {}, shape));

  /** An end has a `percent`, and lies `at` one place. A bar goes `from` one `to` another. */
  function show({ kind, label, percent = "", at, from = at, to = at }) {
    const width = percent ? "" : `width: ${Math.abs(to - from).toFixed(2)}%`;
    set(element, { className: `row ${kind}` });
    set(name, { className: label.length > ONE_LINE ? "long" : "" });
    set(words, { data: percent ? `${label} ` : label });
    say(figure, percent);
    mark(shape, "style", `left: ${Math.min(from, to)}%; ${width}`);
  }

  return { element, show };
}

const drawGridLine = ({ label, at }) => [
  svg("line", { class: "grid", x1: `${at}%`, x2: `${at}%`, y2: "100%" }),
  svg("text", { x: `${at}%`, y: -4 }, label),
];

function buildWaterfall(element) {
  const axis = svg("svg", {});
  const showAxis = keyed(axis, (ticks) => ticks.map(drawGridLine));
  const rows = [];
  fill(element, axis);

  return ({ ticks, origin, steps, destination, upTo }) => {
    const contents = [
      { ...origin, kind: "origin" },
      ...steps.map((step) => ({ ...step, kind: step.isFold ? `${step.direction} others` : step.direction })),
      { ...destination, kind: "destination" },
    ];
    // A lesson has reached one row, and those after it are still blank.
    if (upTo !== undefined) {
      contents[upTo].kind += " marked";
      contents.fill({ kind: "blank", label: "", at: 0 }, upTo + 1);
    }
    while (rows.length > contents.length) rows.pop().element.remove();
    while (rows.length < contents.length) {
      rows.push(waterfallRow());
      element.append(rows.at(-1).element);
    }
    showAxis(ticks);
    rows.forEach((row, place) => row.show(contents[place]));
  };
}

/** Its last bar may stand for several, and opens on a tap. */
export function waterfallPlot(name) {
  const image = plot(`.${name}`, buildWaterfall);
  let latest;
  let isOpen = false;
  const words = h("span");
  const toggle = button(".fold", words, () => {
    isOpen = !isOpen;
    show(latest);
  });
  const element = h(".waterfall-box", { hidden: true }, image.element, toggle);

  function show(drawing) {
    latest = drawing;
    isOpen &&= Boolean(drawing);
    const others = drawing?.folded.length ? drawing.steps.at(-1) : null;
    set(element, { hidden: !drawing });
    set(toggle, { hidden: !others, ariaExpanded: String(isOpen) });
    say(words, isOpen ? "Show fewer" : (others?.label ?? ""));
    if (!others) return image.show(drawing);
    const steps = [...drawing.steps.slice(0, -1), ...(isOpen ? drawing.folded : [{ ...others, isFold: true }])];
    image.show({ ...drawing, steps, text: isOpen ? drawing.unfoldedText : drawing.text });
  }

  /**
   * Offers the rows an equal share of `room`, in pixels, and returns whether it is enough.
   * A label on two lines keeps the height that it needs.
   */
  function fit(room) {
    if (isOpen || element.hidden) return true;
    const labels = [...image.element.querySelectorAll(".row > span")];
    const twoLines = labels.filter((label) => label.offsetHeight > 1.5 * labels[0].offsetHeight);
    const left = twoLines.reduce((rest, label) => rest - label.offsetHeight, room);
    const share = (left - AXIS_HEIGHT) / (MOST_ROWS - twoLines.length);
    element.style.setProperty("--share", `${share}px`);
    return share >= LOWEST_ROW;
  }

  return { element, show, fit, close: () => (isOpen = false) };
}
