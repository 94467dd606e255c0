/** Enter commits a box, and goes on to the next, past the taps, so that the keypad stays up. */

const nameOf = (box) => box.closest(".field").dataset.name;
const selectedIn = (box) => box.selectionEnd - box.selectionStart;

/**
 * `own` names the form's own fields: Enter never goes on to another page's value.
 * Moving the focus takes a slow tablet as long as drawing the figure. So after a new value the move is left to the
 * function returned, to be called once the figure is painted.
 */
export function advanceOnEnter(form, sheet, own) {
  let left;

  function move() {
    if (!left) return;
    const { box, selected, partner } = left;
    left = null;
    // The user has gone elsewhere meanwhile, or back into this box.
    if (document.activeElement !== box || selectedIn(box) > selected) return;
    const boxes = [...form.querySelectorAll("input[type=text]")];
    const isOpen = (each) =>
      own.has(nameOf(each)) && nameOf(each) !== partner && !each.closest("details:not([open]), [hidden]");
    const next = boxes.slice(boxes.indexOf(box) + 1).find(isOpen);
    next?.focus({ preventScroll: true });
    next?.select();
    // Scrolling lays the page out, so it waits for the frame, which does that anyway.
    requestAnimationFrame(() => next?.scrollIntoView({ block: "nearest" }));
  }

  // Whatever is typed before then belongs in the next box.
  for (const type of ["keydown", "beforeinput"]) form.addEventListener(type, move, true);

  form.addEventListener("keydown", (event) => {
    const box = document.activeElement;
    if (event.key !== "Enter" || event.defaultPrevented || event.isComposing || box.type !== "text") return;
    event.preventDefault();
    const name = nameOf(box);
    const isNewValue = sheet.bed.drafts[name]?.text;
    left = { box, selected: selectedIn(box), partner: box.value.includes("/") && sheet.site.fields[name].pairedWith };
    sheet.commit(name);
    if (!isNewValue) move();
  });

  return move;
}
