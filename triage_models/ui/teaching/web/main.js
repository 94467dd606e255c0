/** The Teaching page. Its state lives here alone: it neither reads nor writes the bedside's patients. */

import { h, say } from "../../web/dom.js";
import { ask, Refused, RETRY_AFTER, whyStale } from "../../web/server.js";
import { choices } from "./controls.js";
import { erasView } from "./eras.js";
import { lessonView } from "./lesson.js";
import { thresholdsView } from "./thresholds.js";
import { whatIfView } from "./what_if.js";

const TITLES = {
  "what-if": "What if",
  lesson: "Read the waterfall",
  thresholds: "Set a threshold",
  eras: "Ranks well, yet wrong",
};

/** Returns a function that puts the page in `app`, or takes it out. */
export function teaching(site, app) {
  const fresh = (calculator, view) => ({ calculator, view, example: 0, changes: {}, step: 0 });
  let state = fresh(site.home, "what-if");
  let isAsking = false;
  let retry;

  /** `change` is the part of the state to replace, or a function from the state to that. */
  function set(change) {
    state = { ...state, ...(typeof change === "function" ? change(state) : change) };
    refresh();
  }

  const views = {
    "what-if": whatIfView(set),
    lesson: lessonView(set),
    thresholds: thresholdsView(set),
    eras: erasView(set),
  };
  const tabs = choices(".views", "Lesson", (view) => set({ view }));
  const onchange = ({ target }) => {
    state = fresh(target.value, state.view);
    refresh();
  };
  const models = Object.entries(site.bedside).map(([value, title]) =>
    h("option", { value, selected: value === site.home }, title),
  );
  const model = h("select", { "aria-label": "Model", onchange }, models);
  const [stage, staleness, about] = [h(".stage-of-lesson"), h("p.staleness"), h("p.about")];
  const element = h(
    "main.teaching",
    {},
    h("header", {}, h("h1", {}, "Teaching"), model, tabs.element),
    staleness,
    stage,
    about,
  );

  function markStale(reason) {
    say(staleness, reason);
    element.ariaBusy = String(Boolean(reason));
  }

  /** One question at a time. A dragged slider draws each answer that it gets, and then asks for where it is now. */
  async function refresh() {
    tabs.show(TITLES, state.view);
    // That lesson has its own model. The list keeps its room, so that the tabs do not move under a finger.
    model.style.visibility = state.view === "eras" ? "hidden" : "";
    if (!staleness.textContent) markStale("Updating…");
    if (isAsking) return;
    isAsking = true;
    clearTimeout(retry);
    const asked = state;
    const answer = await ask(`teaching/${asked.view}`, JSON.stringify(asked)).catch((error) => error);
    isAsking = false;
    if (answer instanceof Error) {
      markStale(whyStale(answer));
      if (asked !== state || !(answer instanceof Refused)) retry = setTimeout(refresh, RETRY_AFTER);
      return;
    }
    const view = views[asked.view];
    if (stage.firstChild !== view.element) stage.replaceChildren(view.element);
    view.show(answer, asked, asked === state);
    say(about, answer.about);
    if (asked === state) markStale("");
    else refresh();
  }

  refresh();
  return (isOpen) => (isOpen ? element.isConnected || app.append(element) : element.remove());
}
