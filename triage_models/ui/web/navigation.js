/** The top bar. A tap shows the page at once, and Streamlit's router follows. */

import { button, h } from "./dom.js";
import { address, isConnected, onConnectionChange } from "./server.js";

export function navigation(site, show) {
  // The page that was tapped, until Streamlit has shown it too.
  let awaited = null;
  let streamlitsPage = null;
  const url = (page) => address(`../${page === site.home ? "" : page}`);
  const tellStreamlit = () => isConnected() && dispatchEvent(new PopStateEvent("popstate"));

  async function go(page) {
    if (location.pathname !== url(page).pathname) history.pushState({}, "", url(page));
    awaited = page === streamlitsPage && !awaited ? null : page;
    // A calculator needs only its title from Streamlit, whose rerun would hold up the result.
    await open(page);
    tellStreamlit();
  }

  function link(page, title) {
    const onclick = (event) => {
      if (event.metaKey || event.ctrlKey) return;
      event.preventDefault();
      go(page);
    };
    return h("a", { href: url(page), "data-page": page, onclick }, title);
  }

  const links = (pages) => Object.entries(pages).map(([page, title]) => link(page, title));
  const menu = h(".secondary", { id: "secondary-pages", popover: true }, links(site.secondary));
  const more = button(".more", "More", () => {}, { popovertarget: menu.id });
  const element = h(
    "nav",
    { "aria-label": "Calculators" },
    h(".primary", {}, links(site.bedside)),
    menu.firstChild && more,
    menu,
  );

  function open(page) {
    for (const each of element.querySelectorAll("a")) each.ariaCurrent = each.dataset.page === page ? "page" : null;
    more.textContent = site.secondary[page] ?? "More";
    more.classList.toggle("current", page in site.secondary);
    if (menu.matches(":popover-open")) menu.hidePopover();
    element.querySelector(".primary [aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    return show(page);
  }

  addEventListener("popstate", (event) => {
    if (!event.isTrusted) return;
    awaited = null;
    const pages = Object.keys({ ...site.bedside, ...site.secondary });
    open(pages.find((page) => url(page).pathname === location.pathname) ?? site.home);
  });
  onConnectionChange(() => awaited && go(awaited));

  function follow(page) {
    streamlitsPage = page;
    if (awaited === page) awaited = null;
    if (!awaited) open(page);
  }

  return { element, link, follow };
}
