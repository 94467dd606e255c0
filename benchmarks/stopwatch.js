/**
 * Times every app alike, inside the page: from the key or the press to the end of the frame that paints its outcome.
 * That is the first frame in which `ready` matches, and all that `redrawn` names has changed and loaded its images.
 */
({ ready, redrawn, patience }) => {
  const markup = (selector) => document.querySelector(selector)?.innerHTML;
  const before = redrawn.map(markup);
  const isRedrawn = (selector, place) =>
    markup(selector) &&
    markup(selector) !== before[place] &&
    [...document.querySelectorAll(`${selector} img`)].every((image) => image.complete && image.naturalWidth);

  window.elapsed = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`Nothing painted ${ready} with a new ${redrawn}`)), patience);
    const listening = new AbortController();
    function start({ timeStamp }) {
      listening.abort();
      // A message posted from a frame's callback is delivered once that frame has been painted.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now() - timeStamp);
      const check = () =>
        document.querySelector(ready) && redrawn.every(isRedrawn) ? port2.postMessage(0) : requestAnimationFrame(check);
      requestAnimationFrame(check);
    }
    for (const type of ["keydown", "pointerdown"])
      addEventListener(type, start, { capture: true, signal: listening.signal });
  });
};
