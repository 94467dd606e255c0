/** The Streamlit component. It is built once, outside Streamlit's own tree, so that a rerun never disturbs a field. */

import { calculator } from "./calculator.js";
import { dialog, notices, notify } from "./dialogs.js";
import { h, stylesheet } from "./dom.js";
import { navigation } from "./navigation.js";
import { loadPlotly } from "./plots.js";

await Promise.all(["shell.css", "form.css", "result.css", "print.css"].map(stylesheet));

function start(site) {
  // Loaded at the first visit, and then kept: a class can look at a calculator and come back.
  let lessons;
  const bar = navigation(site, (page) => {
    document.body.dataset.view = page in site.forms || page === "teaching" ? "bedside" : "secondary";
    if (page === "teaching")
      lessons ??= import("../teaching/web/main.js").then(
        ({ teaching }) => teaching(site, app),
        () => notify("Teaching could not be loaded. Reload the page."),
      );
    lessons?.then((show) => show?.(page === "teaching"));
    return bedside.open(page in site.forms ? page : null);
  });
  const bedside = calculator(site, bar.link);
  // The attribute keeps Streamlit's "Connection error" dialog from making the form inert.
  const app = h(
    "",
    { id: "bedside", "data-react-aria-top-layer": "true" },
    bar.element,
    bedside.element,
    notices,
    dialog,
  );
  document.body.prepend(app);
  loadPlotly(site.plotly);

  // An on-screen keyboard covers the page rather than shrinking it, and would push the risk out of view.
  const fitViewport = () => {
    const { scale, height, offsetTop } = visualViewport;
    app.style.cssText = scale === 1 ? `--top: ${offsetTop}px; --height: ${height}px` : "";
  };
  visualViewport.addEventListener("resize", fitViewport);
  visualViewport.addEventListener("scroll", fitViewport);
  return bar;
}

let bar, built;

export default function render({ data }) {
  const { page, site } = JSON.parse(new TextDecoder().decode(data));
  // The server has come back with other models or forms. The patients are in sessionStorage, so nothing is lost.
  if (built && built !== JSON.stringify(site)) return location.reload();
  built ??= JSON.stringify(site);
  bar ??= start(site);
  bar.follow(page);
}
