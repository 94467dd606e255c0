/** The server's latest answer for each bed. Answers are kept in memory only, so none outlives a version or a model. */

import { lastObserved, write } from "./observations.js";
import { ask, Refused, RETRY_AFTER, whyStale } from "./server.js";
import { save, ward } from "./storage.js";
import { asPartOfEntry } from "./undo.js";
import { isEmpty, MINUTE } from "./ward.js";

const BEHIND_AT_ONCE = 2;

const written = new Map();

/** ISO 8601 on this tablet's clock, which is the one that a note should show. Every key needs each entry's again. */
function localTime(at) {
  if (!written.has(at)) {
    const ahead = -new Date(at).getTimezoneOffset();
    const iso = (time) => new Date(time).toISOString();
    const offset = `${ahead < 0 ? "-" : "+"}${iso(Math.abs(ahead) * MINUTE).slice(11, 16)}`;
    written.set(at, iso(at + ahead * MINUTE).slice(0, 19) + offset);
  }
  return written.get(at);
}

function typedIn(site, entries) {
  const typed = { values: {}, units: {}, times: {}, filled_from: {} };
  for (const [name, { text, unit, at, filledFrom }] of Object.entries(entries)) {
    if (!site.fields[name]) continue;
    typed.values[name] = text;
    typed.units[name] = unit;
    typed.times[name] = localTime(at);
    typed.filled_from[name] = filledFrom;
  }
  return typed;
}

function requestFor(site, bed) {
  const observed = lastObserved(site, bed);
  const retired = Object.keys(bed.entries).filter((name) => !site.fields[name]);
  return {
    calculator: bed.page in site.forms ? bed.page : site.home,
    ...typedIn(site, bed.entries),
    at: observed && localTime(observed),
    earlier: bed.sets.map((set) => ({ ...typedIn(site, set.entries), at: localTime(set.at) })),
    unread: Object.fromEntries([
      ...bed.unread.map(({ text, input }) => [text, input]),
      ...retired.map((name) => [`“${name}” was entered in another version, and is not read`, null]),
    ]),
  };
}

let ahead;

/** Lets the server work while the user is still typing. Nothing is shown unless `bed` comes to be so. */
export function askAheadOf(site, bed) {
  const key = JSON.stringify(requestFor(site, bed));
  const sent = (ahead = { key, reply: ask("answer", key) });
  sent.reply.then(
    (answer) => (sent.answer = answer),
    () => (sent.key = null),
  );
}

/**
 * For each bed: `key` is the text of the request that its values make, `answered` and `pending` are exchanges that
 * each know their own `key`, and `failure` says why the last one brought no answer.
 */
const states = new WeakMap();

export function stateOf(bed) {
  if (!states.has(bed)) states.set(bed, {});
  return states.get(bed);
}

export function isUpToDate(bed) {
  const { key, answered } = stateOf(bed);
  return Boolean(key) && answered?.key === key;
}

/** Python has read one box, such as 120/80, as several. Each now goes to its own. */
function spread(site, bed, name, texts) {
  const { [name]: own, ...rest } = texts;
  const entry = bed.entries[name];
  const others = Object.entries(rest).map(([each, text]) => [
    each,
    { text, unit: site.fields[each].units?.[0], at: entry.at, filledFrom: name },
  ]);
  // What a correction takes away belongs to the older value, should this prove to be a new set.
  const gone = Object.keys(rest).flatMap((each) => (rest[each] ? [] : [[each, bed.entries[each]]]));
  const was = entry.was && { ...entry.was, parts: { ...Object.fromEntries(gone), ...entry.was.parts } };
  asPartOfEntry(bed, name, `the change to ${site.fields[name].label}`, () => {
    bed.entries[name] = { ...entry, text: own, was };
    write(site, bed, Object.fromEntries(others), entry.page);
  });
  save();
}

/** `arrived` is called whenever an exchange has ended, or is due to be tried again. */
export function answerKeeper(site, arrived) {
  /** Call after any change to a bed. It asks only if the bed's values are not those last asked about. */
  function refresh(bed) {
    const state = stateOf(bed);
    const asked = requestFor(site, bed);
    state.key = JSON.stringify(asked);
    if (isUpToDate(bed)) state.pending = state.failure = null;
    else if (state.pending?.key !== state.key) {
      state.pending = { asked, key: state.key };
      const early = ahead?.key === state.key ? ahead : null;
      if (early?.answer) accept(bed, state, early.answer);
      else state.pending.done = exchange(bed, state, state.pending, early?.reply ?? ask("answer", state.key));
    }
  }

  async function exchange(bed, state, sent, reply) {
    let answer, failure;
    try {
      answer = await reply;
    } catch (error) {
      if (error instanceof Refused) answer = refusal(error, state.answered?.answer);
      else failure = whyStale(error);
    }
    if (state.pending !== sent) return;
    // A patient who was cleared meanwhile must stay as Undo holds them, and is asked about again if they return.
    if (!ward.beds.includes(bed)) return retry([bed]);
    state.failure = failure;
    if (failure) setTimeout(() => state.pending === sent && retry([bed]), RETRY_AFTER);
    else accept(bed, state, answer);
    arrived();
  }

  function accept(bed, state, answer) {
    let { asked, key } = state.pending;
    const spreads = Object.entries(answer.spread ?? {});
    if (spreads.length) {
      for (const [name, texts] of spreads) spread(site, bed, name, texts);
      asked = requestFor(site, bed);
      key = state.key = JSON.stringify(asked);
    }
    Object.assign(state, { pending: null, failure: null, answered: { asked, key, answer } });
  }

  function retry(beds) {
    for (const bed of beds) stateOf(bed).pending = null;
    arrived();
  }

  /** The beds that are not on screen, a few at a time so that an entry never waits behind them. */
  function catchUp() {
    const behind = ward.beds.filter((bed) => !isUpToDate(bed) && !isEmpty(bed));
    // A bed that the server fails on must not keep the others waiting.
    behind.sort((one, other) => Boolean(stateOf(one).failure) - Boolean(stateOf(other).failure));
    behind.slice(0, BEHIND_AT_ONCE).forEach(refresh);
  }

  return { refresh, catchUp, retry };
}

/** A refusal takes the figure away, but no warning. */
const refusal = (error, last) => ({
  state: "error",
  sentence: `No risk is shown. ${error.message}`,
  floor: last?.floor,
  summary: last?.summary && { ...last.summary, problem: error.message },
  about: last?.about ?? "",
});
