/** The result panel. It draws the server's answer, and works nothing out. */

import { button, h, mark, part, say, set, twoLines } from "./dom.js";
import { foldedList } from "./fold.js";
import { gaugePlot, waterfallPlot } from "./plots.js";

const drawShares = ({ shares }) => [
  h("h3", {}, "Worst stage to expect"),
  h(
    ".bar",
    { "aria-hidden": "true" },
    shares.map(({ share }) => h("span", { style: `flex-grow: ${100 * share}` })),
  ),
  h(
    "ul",
    {},
    shares.map(({ label, percent }) => h("li", {}, `${label} `, h("b", {}, percent))),
  ),
];

const drawTotals = (totals) =>
  totals.map(({ label, text, urgency }) => h(`li.${urgency}`, {}, `${label} `, h("b", {}, text)));

/** Leaving a box enters its value, and the new result would move a control from under the finger: wait for the click. */
function holdStill(event) {
  if (document.activeElement.matches("input") && event.target.closest("button, a, summary")) event.preventDefault();
}

/** The least urgent level that the findings allow, and why. It leads the result whether or not there is a figure. */
export function floorBanner() {
  const [words, raise] = [h("h2"), h("p.raise")];
  const reasons = foldedList(".floor", "findings", words, raise);
  const { element } = reasons;

  function show({ floor }) {
    const findings = floor ? [...new Set([...floor.reasons, ...floor.flags])] : [];
    set(element, { hidden: !floor });
    element.classList.toggle("flags", findings.length > 0);
    mark(element, "data-level", String(floor?.level ?? ""));
    say(words, floor?.level ? `Triage floor: ${floor.words}` : (floor?.words ?? ""));
    say(raise, floor?.against_entered ?? "");
    reasons.show(findings);
    return findings;
  }

  return { element, show, close: reasons.close };
}

export function cautions() {
  const list = foldedList(".notes", "cautions");

  function show(texts) {
    set(list.element, { hidden: !texts?.length });
    list.show(texts);
  }

  return { ...list, show };
}

export function resultPanel(link, actions) {
  const openScores = new Set();
  let explained = 0;
  let findings = [];
  let isScrolled = false;
  let answer, awaited, explainedAnswer;

  function drawScore({ label, fullName, text, band, alarming, note, points }) {
    const ontoggle = ({ target }) => (target.open ? openScores.add(label) : openScores.delete(label));
    const rows = points.map(([item, scored]) => h("tr", {}, h("th", { scope: "row" }, item), h("td", {}, scored)));
    return h(
      alarming ? "details.alarming" : "details",
      { open: openScores.has(label), ontoggle },
      h("summary", {}, h("span", {}, label), " ", h("small", {}, points.length ? band : note), " ", h("b", {}, text)),
      fullName && h("p.full-name", {}, fullName),
      h("table", {}, h("tbody", {}, rows)),
      note && h("p", {}, note),
    );
  }

  function drawOutcomes({ outcomes, chosen }) {
    const explain = (place) => () => {
      explained = place;
      showExplanation();
      tabs.element.children[place].focus();
    };
    return outcomes.map(([label, percent], place) =>
      button("", twoLines(percent, label), explain(place), { "aria-pressed": String(place === chosen) }),
    );
  }

  const drawOnward = (rows) =>
    rows.map(({ question, suggested, pages }) =>
      h(
        suggested ? ".suggested" : "",
        {},
        h("h3", {}, `${question}?`, suggested && h("small", {}, " The complaint suggests it")),
        pages.map(({ page, title }) => link(page, title)),
      ),
    );

  const floor = floorBanner();
  const notes = cautions();
  const stageNow = h("b");
  const stage = foldedList(".stage", "reasons for the stage", h("h2", {}, "Stage now: ", stageNow));
  const shares = part(".shares", drawShares);
  const outcome = part(".outcome", ([label, provisional]) =>
    h("h2", {}, label, " ", provisional && h("span.tag", {}, "Provisional")),
  );
  const figure = part(".figure", ([percent, warning]) => [
    h(percent.includes(" ") ? "b.long" : "b", {}, percent),
    warning && h("small", {}, warning),
  ]);
  const band = part(".band", ([name, words]) => h(`span.${name}`, {}, words));
  const [interval, average] = [h("li.interval"), h("li.average")];
  const key = h("ul.gauge-key", {}, interval, average);
  const totals = part("ul.totals", drawTotals);
  const tabs = part(".outcomes", drawOutcomes);
  // Each score is a part of its own, as an entry changes few of them.
  const scoreParts = [];
  const scores = h(".scores", {}, h("h2", {}, "Classic scores"));
  const [suggested, onward] = [part(".onward", drawOnward), part(".onward", drawOnward)];
  const [gauge, waterfall] = [gaugePlot(), waterfallPlot("waterfall")];
  const sentence = h("p", { id: "risk", role: "status" });
  const [staleness, change, aside, caveat, about, printed] = [
    "staleness",
    "change",
    "aside",
    "caveat",
    "about",
    "printed",
  ].map((name) => h(`p.${name}`));
  // The first caution again, for the strip of a phone, where the cautions themselves are below the form.
  const echo = h("p.first-caution", { "aria-hidden": "true" });
  const steps = h(".next-steps");
  const dial = h(".dial", {}, gauge.element, h(".beside-gauge", {}, outcome.element, band.element, key));
  const drivers = h(".drivers", {}, h("h2", {}, "What moves the risk"), tabs.element, waterfall.element, aside);

  const below = [suggested.element, shares.element, caveat, scores, onward.element, h(".actions", {}, actions), about];
  const why = h(".why", {}, drivers, below);
  const element = h(
    "section.result",
    { "aria-label": "Result", tabindex: 0, onscroll: () => (isScrolled = true), onmousedown: holdStill },
    printed,
    h(
      ".now",
      {},
      h(
        ".pinned",
        {},
        h(".headline", {}, staleness, floor.element, change, echo, figure.element, h(".sentence", {}, sentence)),
      ),
      steps,
      notes.element,
      stage.element,
      dial,
      totals.element,
    ),
    why,
  );

  const fitWaterfall = new ResizeObserver(() => {
    if (answer !== explainedAnswer || !element.clientHeight) return;
    const { bottom } = element.getBoundingClientRect();
    const room = bottom - waterfall.element.getBoundingClientRect().top - element.scrollTop;
    if (waterfall.fit(room) || element.querySelector(".open")) return;
    // It stays so for this patient, as the room that it makes would undo it. An observer may not resize what it observes.
    requestAnimationFrame(() => element.classList.toggle("crowded", true));
  });
  const above = [change, steps, dial, sentence, ...[floor, notes, stage, totals, tabs].map((each) => each.element)];
  for (const each of [element, ...above]) fitWaterfall.observe(each);

  /** Scrolling lays the page out, so it is done only if there is any to undo. */
  function scrollToTop() {
    if (isScrolled) element.scrollTop = 0;
    isScrolled = false;
  }

  function showHeadline() {
    const { result } = answer;
    const known = findings;
    findings = floor.show(answer);
    mark(element, "data-state", answer.state);
    say(sentence, answer.sentence);
    // On a phone's strip the flags take the caution's place, and the figure must not then stand bare.
    const isCautioned = findings.length > 0 && answer.notes?.some(({ kind }) => kind === "caution");
    figure.show(result && [result.percent, result.provisional ? "provisional" : isCautioned && "see cautions"]);
    notes.show(answer.notes?.map((note) => note.text));
    mark(echo, "data-text", answer.notes?.[0]?.text ?? "");
    set(stage.element, { hidden: !result?.stage });
    say(stageNow, result?.stage?.now ?? "");
    stage.show(result?.stage && [result.stage.reasons]);
    set(dial, { hidden: !result });
    gauge.show(result?.gauge);
    say(interval, result?.gauge.interval.label ?? "");
    say(average, result?.gauge.average.label ?? "");
    outcome.show(result && [result.outcome, result.provisional]);
    band.show(result && [result.band, result.bandWords]);
    // A new finding must be seen, however far the panel was scrolled.
    if (findings.some((each) => !known.includes(each))) scrollToTop();
  }

  function showExplanation() {
    const { result, scores: scored = [] } = answer;
    const outcomes = result?.outcomes ?? [];
    if (result && explained >= outcomes.length) explained = 0;
    const chosen = outcomes[explained];
    totals.show(scored.filter((score) => score.total).map(({ label, total }) => ({ label, ...total })));
    set(drivers, { hidden: !result });
    tabs.show(
      outcomes.length > 1 && { outcomes: outcomes.map(({ label, percent }) => [label, percent]), chosen: explained },
    );
    waterfall.show(chosen?.waterfall);
    say(aside, chosen && explained ? chosen.sentence : "");
    shares.show(result?.stage);
    say(caveat, answer.caveat ?? "");
    while (scoreParts.length < scored.length) {
      scoreParts.push(part(".score", drawScore));
      scores.append(scoreParts.at(-1).element);
    }
    scoreParts.forEach((each, place) => each.show(scored[place]));
    set(scores, { hidden: !scored.length });
    suggested.show(answer.onward?.filter((row) => row.suggested));
    onward.show(answer.onward?.filter((row) => !row.suggested));
    say(about, answer.about);
    explainedAnswer = answer;
    // Observing anew calls the observer, once the page has been laid out.
    fitWaterfall.unobserve(element);
    fitWaterfall.observe(element);
  }

  /** When one patient's figure changes, it is painted first. The explanation stays dimmed until `finish`. */
  function show(latest) {
    const isUpdate = !awaited && answer?.result && latest.result;
    answer = latest;
    awaited = null;
    showHeadline();
    if (isUpdate) markBehind(true);
    else showExplanation();
  }

  function markBehind(isBehind) {
    for (const each of [totals.element, drivers, shares.element, scores]) each.classList.toggle("behind", isBehind);
  }

  function finish() {
    if (answer !== explainedAnswer) showExplanation();
    const isStale = element.classList.contains("stale");
    markBehind(isStale);
    mark(element, "aria-busy", String(isStale));
  }

  /** Another patient or calculator. If an answer is shown before the next paint, the blank is never drawn. */
  function reset(blank) {
    explained = 0;
    element.classList.toggle("crowded", false);
    scrollToTop();
    floor.close();
    notes.close();
    stage.close();
    waterfall.close();
    awaited = blank;
    queueMicrotask(() => awaited && show(awaited));
  }

  /** `reason` is empty when the result belongs to the values on screen. */
  function markStale(reason) {
    say(staleness, reason);
    element.classList.toggle("stale", Boolean(reason));
    if (reason) markBehind(true);
    mark(element, "aria-busy", "true");
  }

  return { element, printed, change, steps, show, finish, reset, markStale };
}
