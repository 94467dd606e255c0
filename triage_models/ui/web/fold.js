/** A list that its style cuts to a few lines. Where that hides anything, a tap anywhere on it shows the rest. */

import { afterPaint, button, h, keyed, say } from "./dom.js";

export function foldedList(selector, name, ...heading) {
  const list = h("ul");
  const drawItems = keyed(list, (texts) => texts.map((text) => h("li", {}, text)));
  const count = h("span", { "aria-hidden": "true" });
  const toggle = button(".unfold", count, () => setOpen(!element.classList.contains("open")), {
    "aria-label": `All ${name}`,
    "aria-expanded": "false",
    hidden: true,
  });
  const element = h(`${selector}.folded`, {}, heading, list, toggle);

  function setOpen(isOpen) {
    element.classList.toggle("open", isOpen);
    toggle.ariaExpanded = String(isOpen);
  }

  // An observer is called once the page is laid out, so it can measure at no cost.
  const observer = new ResizeObserver(() => {
    const items = [...list.children];
    const { bottom } = list.getBoundingClientRect();
    const unseen = items.filter((item) => item.getBoundingClientRect().top > bottom - 4);
    const overflows = (each) => each.scrollWidth > each.clientWidth || each.scrollHeight > each.clientHeight + 4;
    const isCut = unseen.length > 0 || [...heading, ...items].some(overflows);
    toggle.toggleAttribute("hidden", !isCut && !element.classList.contains("open"));
    say(count, unseen.length ? `+${unseen.length}` : "");
  });

  // Showing the button lays the page out again, which the words must not wait for.
  const watch = afterPaint(() => observer.observe(list));
  let measured;

  function show(texts) {
    drawItems(texts);
    const words = [...heading, list].map((each) => each.textContent).join();
    if (words === measured) return;
    measured = words;
    observer.disconnect();
    watch.later();
  }

  return { element, show, close: () => setOpen(false) };
}
