/** The top bar. A tap shows the page at once, and Streamlit's router follows. */

import { afterPaint, button, h } from "./dom.js";
import { address } from "./server.js";
import { isStreamlitConnected, onStreamlitConnected, showAddressInStreamlit } from "./streamlit.js";

export function navigation(site, show) {
  const titles = { ...site.bedside, ...site.secondary };
  const url = (page) => address(`../${page === site.home ? "" : page}`);
  const pageInAddress = () =>
    Object.keys(titles).find((page) => address(`../${page}`).pathname === location.pathname) ?? site.home;
  let shown;
  let streamlitsPage;

  /** Streamlit writes its own page into the address whenever it reruns, so it must be on the same one. */
  function tellStreamlit() {
    if (shown === streamlitsPage || !isStreamlitConnected()) return;
    history.replaceState({}, "", url(shown));
    showAddressInStreamlit();
  }

  function go(page) {
    if (page !== shown) history.pushState({}, "", url(page));
    open(page);
    afterPaint(tellStreamlit).later();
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
    shown = page;
    document.title = titles[page];
    for (const each of element.querySelectorAll("a")) each.ariaCurrent = each.dataset.page === page ? "page" : null;
    more.textContent = site.secondary[page] ?? "More";
    more.classList.toggle("current", page in site.secondary);
    if (menu.matches(":popover-open")) menu.hidePopover();
    show(page);
  }

  addEventListener("popstate", (event) => event.isTrusted && open(pageInAddress()));
  onStreamlitConnected(tellStreamlit);

  /** Streamlit has drawn `page`, which may be one that has since been left. */
  function follow(page) {
    streamlitsPage = page;
    if (page === shown) return;
    history.replaceState({}, "", url(shown));
    document.title = titles[shown];
    tellStreamlit();
  }

  return { element, link, open, follow };
}
