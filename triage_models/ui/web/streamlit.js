/**
 * All that the page uses of Streamlit's front end, none of which is a public interface.
 * tests/browser/test_streamlit_in_the_page.py has a test for each use.
 *
 * Streamlit draws Batch, Evidence and Validate, and is loaded only when one of them is opened: its 3 MB would hold up
 * a slow tablet for seconds.
 */

import { RETRY_AFTER } from "./server.js";

const CONNECTION = "data-test-connection-state";
const root = document.getElementById("root");

/** An element with this attribute is not made inert by Streamlit's "Connection error" dialog. */
export const ABOVE_DIALOGS = { "data-react-aria-top-layer": "true" };

export const isStreamlitConnected = () => root.querySelector(".stApp")?.getAttribute(CONNECTION) === "CONNECTED";

export function onStreamlitConnected(listener) {
  const observer = new MutationObserver(() => isStreamlitConnected() && listener());
  observer.observe(root, { subtree: true, attributeFilter: [CONNECTION] });
}

/** Streamlit's router reads the address again. */
export const showAddressInStreamlit = () => dispatchEvent(new PopStateEvent("popstate"));

async function fetched(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.text();
}

async function load() {
  const index = new URL("../../index.html", import.meta.url);
  const own = new DOMParser().parseFromString(await fetched(index), "text/html");
  const tags = [...own.querySelectorAll("script[src], link[rel=stylesheet], link[rel=modulepreload]")];
  const addressOf = (tag) => new URL(tag.getAttribute("src") ?? tag.getAttribute("href"), index);
  // Into the browser's cache first: a module that has once failed to load is never fetched again.
  await Promise.all(tags.map((tag) => fetched(addressOf(tag))));
  for (const tag of tags) {
    // A copy of a parsed script would not run.
    const fresh = document.createElement(tag.localName);
    for (const { name, value } of tag.attributes) fresh.setAttribute(name, value);
    document.head.append(fresh);
  }
}

const keepTrying = () => load().catch(() => setTimeout(keepTrying, RETRY_AFTER));
let started;

export const startStreamlit = () => (started ??= keepTrying());
