/** Starts the page. It is built outside Streamlit's own tree, and does not wait for Streamlit. */

import { calculator } from "./calculator.js";
import { dialog, notices, notify } from "./dialogs.js";
import { h } from "./dom.js";
import { navigation } from "./navigation.js";
import { watchServer } from "./server.js";
import { ABOVE_DIALOGS, startStreamlit } from "./streamlit.js";

const SHORT_SCREEN = 480;

const { page: firstPage, version, site } = JSON.parse(document.getElementById("site").textContent);

// Loaded at the first visit, and then kept: a class can look at a calculator and come back.
let lessons;

function show(page) {
  const isDrawnHere = page in site.forms || page === "teaching";
  document.body.dataset.view = isDrawnHere ? "bedside" : "secondary";
  document.body.dataset.page = page;
  if (page === "teaching")
    lessons ??= import("../teaching/web/main.js").then(
      ({ teaching }) => teaching(site, app),
      () => notify("Teaching could not be loaded. Reload the page."),
    );
  lessons?.then((showLessons) => showLessons?.(page === "teaching"));
  bedside.open(page in site.forms ? page : null);
  if (!isDrawnHere) startStreamlit();
}

const bar = navigation(site, show);
const bedside = calculator(site, bar.link);
const app = h("", { id: "bedside", ...ABOVE_DIALOGS }, bar.element, bedside.element, notices, dialog);

// An on-screen keyboard covers the page rather than shrinking it, and would push the risk out of view.
function fitViewport() {
  const { scale, height, offsetTop } = visualViewport;
  app.style.cssText = scale === 1 ? `--top: ${offsetTop}px; --height: ${height}px` : "";
  app.classList.toggle("short", height * scale < SHORT_SCREEN);
}

visualViewport.addEventListener("resize", fitViewport);
visualViewport.addEventListener("scroll", fitViewport);
fitViewport();
document.body.prepend(app);
bar.open(firstPage);

// Called by the component that each of Streamlit's pages mounts, in shell.py.
window.followStreamlit = bar.follow;
watchServer(version);
