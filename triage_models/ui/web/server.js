/** Talking to the server, and knowing whether it can be reached. */

const PATIENCE = 15_000;
export const PATIENCE_WITH_A_RECORD = 60_000;
const CHECK_EVERY = 2000;
export const RETRY_AFTER = 2000;
export const NO_CONNECTION = "No connection: not up to date";

export const address = (path) => new URL(`../${path}`, import.meta.url);

/** The server read the question, and will not answer it however often it is asked. */
export class Refused extends Error {}

/** The server was reached, and failed. Anything else that `ask` throws is the connection's fault. */
export class Failed extends Error {}

/** What to say beside a result that `ask` could not bring up to date. */
export const whyStale = (error) => (error instanceof Refused || error instanceof Failed ? error.message : NO_CONNECTION);

export async function ask(question, body) {
  const signal = AbortSignal.timeout(question === "bundle" ? PATIENCE_WITH_A_RECORD : PATIENCE);
  const response = await fetch(address(question), { method: "POST", body, signal });
  if (response.ok) return response.json();
  // A proxy's own refusals are not JSON.
  const isOurs = response.headers.get("content-type")?.startsWith("application/json");
  if (isOurs && [413, 422].includes(response.status)) throw new Refused((await response.json()).detail);
  if (response.status === 413) throw new Refused("That is more than the server accepts.");
  if (isOurs || response.status === 500) throw new Failed("The server failed: trying again");
  throw new Error(NO_CONNECTION);
}

const listeners = [];
let isUp = true;

/** Asks every so often whether the server is there, and is still the `version` that drew this page. */
export function watchServer(version) {
  let nextCheck = setTimeout(check, CHECK_EVERY);

  async function check() {
    const served = await fetch(address("../version"), { signal: AbortSignal.timeout(PATIENCE) })
      .then(async (response) => (await response.json()).version)
      .catch(() => null);
    // It has come back with other models, forms or settings. The patients are in sessionStorage, so nothing is lost.
    if (served && served !== version) return location.reload();
    clearTimeout(nextCheck);
    nextCheck = setTimeout(check, CHECK_EVERY);
    if (Boolean(served) === isUp) return;
    isUp = Boolean(served);
    listeners.forEach((listener) => listener());
  }

  addEventListener("online", check);
}

export const isConnected = () => navigator.onLine && isUp;

export function onConnectionChange(listener) {
  listeners.push(listener);
  addEventListener("online", listener);
  addEventListener("offline", listener);
}
