/** Draws the figures that Python made. plotly.js is large, so the page does not wait for it. */

import { h } from "./dom.js";
import { address } from "./server.js";

const PRINTED_WIDTH = 340;
const RETRY_AFTER = 3000;
const redraws = [];
let Plotly;

export function loadPlotly(path) {
  const onload = () => {
    Plotly = window.Plotly;
    redraws.forEach((redraw) => redraw());
  };
  const onerror = () => setTimeout(loadPlotly, RETRY_AFTER, path);
  document.head.append(h("script", { src: address(path), onload, onerror }));
}

export function plot(name) {
  const canvas = h("", { "aria-hidden": "true" });
  const element = h(`.plot.${name}`, { role: "img", hidden: true }, canvas);
  let figure;
  let width;
  let drawn;

  function draw(across = width) {
    const key = JSON.stringify([figure, across]);
    if (!Plotly || !figure || key === drawn) return;
    drawn = key;
    // A copy, because plotly writes into what it is given.
    const { data, layout } = structuredClone(figure);
    Plotly.react(
      canvas,
      data,
      { ...layout, width: across, font: { ...layout.font, family: "Source Sans, sans-serif" } },
      { staticPlot: true },
    );
  }

  new ResizeObserver(([{ contentRect }]) => {
    if (!contentRect.width) return;
    width = Math.floor(contentRect.width);
    draw();
  }).observe(element);
  addEventListener("beforeprint", () => draw(PRINTED_WIDTH));
  addEventListener("afterprint", () => draw());
  redraws.push(() => draw());

  function show(chart) {
    figure = chart?.figure;
    element.hidden = !chart;
    element.title = chart?.text ?? "";
    if (!chart) {
      // The last patient's figure must not stay in the page, even unseen.
      Plotly?.purge(canvas);
      drawn = null;
      return;
    }
    element.style.height = `${figure.layout.height}px`;
    width ??= element.clientWidth;
    draw();
  }

  return { element, show };
}
