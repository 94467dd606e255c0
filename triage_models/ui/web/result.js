/** The result panel. It draws the server's answer, and works nothing out. */

import { button, h, keyed, say } from "./dom.js";
import { plot } from "./plots.js";

/** An element that is redrawn from its own part of the answer. */
export function part(selector, draw) {
  const element = h(selector);
  return { element, show: keyed(element, draw) };
}

export const drawFlags = (flags) => [
  h("h2", {}, flags.length > 1 ? "Red flags" : "Red flag"),
  h(
    "ul",
    {},
    flags.map((flag) => h("li", {}, flag.replace(/\.$/, ""))),
  ),
];

const drawShares = ({ shares }) => [
  h("h3", {}, "Worst stage of the stay"),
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

export function resultPanel(link, actions) {
  const openScores = new Set();
  let explained = 0;
  let answer;

  function drawScore({ label, text, band, alarming, note, points }) {
    const ontoggle = ({ target }) => (target.open ? openScores.add(label) : openScores.delete(label));
    return h(
      alarming ? "details.alarming" : "details",
      { open: openScores.has(label), ontoggle },
      h("summary", {}, h("span", {}, label), " ", h("small", {}, points.length ? band : note), " ", h("b", {}, text)),
      h(
        "table",
        {},
        h(
          "tbody",
          {},
          points.map(([item, scored]) => h("tr", {}, h("th", { scope: "row" }, item), h("td", {}, scored))),
        ),
      ),
      note && h("p", {}, note),
    );
  }

  function drawOutcomes({ outcomes, chosen }) {
    const explain = (place) => () => {
      explained = place;
      show(answer);
      tabs.element.children[place].focus();
    };
    return outcomes.map(([label, percent], place) =>
      button("", [h("b", {}, percent), " ", h("small", {}, label)], explain(place), {
        "aria-pressed": String(place === chosen),
      }),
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

  const flags = part(".flags", drawFlags);
  const stage = part(".stage", ({ now, reasons }) => [
    h("h2", {}, "Stage now: ", h("b", {}, now)),
    h("p", {}, reasons),
  ]);
  const shares = part(".shares", drawShares);
  const outcome = part(".outcome", ([label, provisional]) =>
    h("h2", {}, label, " ", provisional && h("span.tag", {}, "Provisional")),
  );
  const figure = part(".figure", ([percent, provisional]) => [
    h("b", {}, percent),
    provisional && h("small", {}, "provisional"),
  ]);
  const band = part(".band", ([name, words]) => h(`span.${name}`, {}, words));
  const beside = part(".beside", (text) => h("p", {}, text));
  const notes = part("ul.notes", (texts) => texts.map((text) => h("li", {}, text)));
  const tabs = part(".outcomes", drawOutcomes);
  const scores = part(".scores", (all) => [h("h2", {}, "Classic scores"), all.map(drawScore)]);
  const [suggested, onward] = [part(".onward", drawOnward), part(".onward", drawOnward)];
  const totals = part("ul.totals", (all) =>
    all.map(([label, text, alarming]) =>
      h(alarming ? "li.alarming" : "li", {}, `${label} `, h("b", {}, text), alarming && ` ${alarming}`),
    ),
  );
  const [gauge, waterfall] = [plot("gauge"), plot("waterfall")];
  const sentence = h("p", { id: "risk", role: "status" });
  const [staleness, aside, caveat, about, printed] = ["p.staleness", "p.aside", "p.caveat", "p.about", "p.printed"].map(
    (each) => h(each),
  );
  const drivers = h(".drivers", {}, h("h2", {}, "What moves the risk"), tabs.element, aside, waterfall.element);

  const element = h(
    "section.result",
    { "aria-label": "Result", tabindex: 0 },
    printed,
    h(
      ".now",
      {},
      h(
        ".pinned",
        {},
        h(".headline", {}, staleness, flags.element, stage.element, figure.element, h(".sentence", {}, sentence)),
      ),
      [shares, outcome, gauge, band, totals, beside, notes, suggested].map((each) => each.element),
      caveat,
    ),
    h(".why", {}, drivers, scores.element, onward.element, h(".actions", {}, actions), about),
  );

  function show(latest) {
    // A new red flag must be seen, however far the panel was scrolled.
    const isNewlyFlagged = latest.flags?.some((flag) => !answer?.flags?.includes(flag));
    answer = latest;
    const { result } = answer;
    const outcomes = result?.outcomes ?? [];
    if (result && explained >= outcomes.length) explained = 0;
    const chosen = outcomes[explained];
    element.dataset.state = answer.state;
    flags.show(answer.flags?.length && answer.flags);
    say(sentence, answer.sentence);
    stage.show(result?.stage);
    shares.show(result?.stage);
    outcome.show(result && [result.outcome, result.provisional]);
    figure.show(result && [result.percent, result.provisional]);
    band.show(result && [result.band, result.bandWords]);
    beside.show(result?.beside);
    notes.show(result?.notes);
    say(caveat, answer.caveat ?? "");
    drivers.hidden = !result;
    tabs.show(
      outcomes.length > 1 && { outcomes: outcomes.map(({ label, percent }) => [label, percent]), chosen: explained },
    );
    say(aside, chosen && explained ? chosen.sentence : "");
    scores.show(answer.scores?.length && answer.scores);
    totals.show(
      answer.scores
        ?.filter((score) => score.isTelling)
        .map(({ label, text, alarming, band }) => [label, text, alarming && band]),
    );
    suggested.show(answer.onward?.filter((row) => row.suggested));
    onward.show(answer.onward?.filter((row) => !row.suggested));
    say(about, answer.about);
    gauge.show(result?.gauge);
    waterfall.show(chosen?.waterfall);
    if (isNewlyFlagged) element.scrollTop = 0;
  }

  function reset(blank) {
    explained = 0;
    element.scrollTop = 0;
    show(blank);
  }

  /** `reason` is empty when the result belongs to the values on screen. */
  function markStale(reason) {
    say(staleness, reason);
    element.classList.toggle("stale", Boolean(reason));
    element.ariaBusy = String(Boolean(reason));
  }

  return { element, printed, show, reset, markStale };
}
