/** An element. Strings become text nodes, never markup, so nothing that was typed can turn into HTML. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** Leaves unchanged text alone, so that a screen reader does not announce it again. */
export function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Redraws only when `data` has changed: a button replaced between press and release would lose its tap. */
export function keyed(element, draw) {
  let drawn;
  return (data) => {
    const key = JSON.stringify(data ?? null);
    if (key !== drawn) fill(element, data && draw(data));
    drawn = key;
  };
}

/** An element that is redrawn from its own part of an answer. */
export function part(selector, draw) {
  const element = h(selector);
  return { element, show: keyed(element, draw) };
}

export const button = (selector, label, onclick, attributes = {}) =>
  h(`button${selector}`, { type: "button", onclick, ...attributes }, label);

export function bullets(lines) {
  const items = lines.map((line) => h("li", {}, line));
  return h("ul", {}, items);
}

export const twoLines = (label, detail) => [h("b", {}, label), " ", h("small", {}, detail)];

/** `head` is the headings of the columns, and `body` the element that holds the rows. */
export function table(head, body) {
  const headings = head.map((heading) => h("th", { scope: "col" }, heading));
  return h("table", {}, h("thead", {}, h("tr", {}, headings)), body);
}

/** For a control that acts on the field being typed in: the keypad stays up, and Tab passes it by. */
export const keepsFocus = { tabindex: -1, onmousedown: (event) => event.preventDefault() };

export const clock = new Intl.DateTimeFormat([], { hour: "2-digit", minute: "2-digit", hourCycle: "h23" }).format;

/** Sets only the properties that differ: writing the same value again can still cost a restyle. */
export function set(element, properties) {
  for (const [name, value] of Object.entries(properties)) if (element[name] !== value) element[name] = value;
}

/** Leaves an unchanged attribute alone: setting one can make the browser style everything inside it again. */
export function mark(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/** `later` does `work` once the next frame has been painted, and only once however often it is asked. */
export function afterPaint(work) {
  let frame, timer;

  function cancel() {
    cancelAnimationFrame(frame);
    clearTimeout(timer);
  }

  function now() {
    cancel();
    work();
  }

  function later(milliseconds = 0) {
    // A hidden page has no frames.
    if (document.hidden) return now();
    cancel();
    frame = requestAnimationFrame(() => (timer = setTimeout(work, milliseconds)));
  }

  return { now, later };
}

const DOUBLE_TAP = { milliseconds: 500, pixels: 24 };
let lastTap;

/** For a control that goes when tapped: the second tap of a double tap must not land on whatever takes its place. */
export const tappedOnce = (action) => (event) => {
  if (event.detail) lastTap = event;
  action(event);
};

for (const type of ["mousedown", "click"]) {
  const swallow = (event) => {
    if (!lastTap || !event.detail || event.timeStamp - lastTap.timeStamp > DOUBLE_TAP.milliseconds) return;
    if (Math.hypot(event.clientX - lastTap.clientX, event.clientY - lastTap.clientY) > DOUBLE_TAP.pixels) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener(type, swallow, true);
}

const day = new Intl.DateTimeFormat([], { day: "numeric", month: "short" }).format;

/** The time, with the day if that is not today. */
export const dayAndClock = (at) =>
  new Date(at).toDateString() === new Date().toDateString() ? clock(at) : `${day(at)} ${clock(at)}`;
