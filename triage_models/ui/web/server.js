/** Talking to the server, and knowing whether it can be reached. */

const PATIENCE = 15_000;

export const address = (path) => new URL(`../${path}`, import.meta.url);

/** The server was reached, and could not answer. Anything else that `ask` throws is the connection's fault. */
export class Refused extends Error {}

export async function ask(question, body) {
  const response = await fetch(address(question), { method: "POST", body, signal: AbortSignal.timeout(PATIENCE) });
  if (response.status === 422) throw new Refused((await response.json()).error);
  if (response.status === 413) throw new Refused("That is more than the server accepts.");
  if (response.status === 500) throw new Refused("The server could not work this out.");
  if (!response.ok) throw new Error("No connection");
  return response.json();
}

const streamlit = document.querySelector(".stApp");

export const isConnected = () => navigator.onLine && streamlit.dataset.testConnectionState === "CONNECTED";

export function onConnectionChange(listener) {
  new MutationObserver(listener).observe(streamlit, { attributeFilter: ["data-test-connection-state"] });
  addEventListener("online", listener);
  addEventListener("offline", listener);
}
