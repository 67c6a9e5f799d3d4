// @ts-check
// Keeps the reader's place: through a refresh, through an outage that empties the page, and on Back.

/** Finds an element again in a page that was drawn anew. @param {Element} element @returns {string} */
function selectorOf(element) {
  const steps = [];
  for (let at = /** @type {Element | null} */ (element); at; at = at.parentElement) {
    const name = ["id", "data-key", "data-queue", "href"].find((name) => at?.getAttribute(name));
    if (name) steps.unshift(`[${name}="${CSS.escape(at.getAttribute(name) ?? "")}"]`);
    else if (at === element) steps.unshift(at.localName);
  }
  return steps.join(" ");
}

/** An element, and a way to its successor once it is gone. @param {Element} element */
function remember(element) {
  const selector = selectorOf(element);
  return () => {
    if (element.isConnected) return element;
    const found = document.querySelectorAll(selector);
    return found.length === 1 ? found[0] : null;
  };
}

/** What the reader sees, with the part that has the focus first. @param {number} coveredHeight */
function notePlace(coveredHeight) {
  const focused = document.activeElement;
  const landmarks = [...document.querySelectorAll("main :is(tbody tr, li, h2, .resource, nav)")]
    .map((element) => ({ element, box: element.getBoundingClientRect() }))
    .filter(({ box }) => box.bottom > coveredHeight && box.top < innerHeight)
    .sort((a, b) => Number(b.element.contains(focused)) - Number(a.element.contains(focused)))
    .map(({ element, box }) => ({ find: remember(element), top: box.top }));
  const focus = focused?.closest("[data-live]") ? remember(focused) : null;
  // At the very top, a new notice must come into view.
  return { landmarks: scrollY > 0 ? landmarks : [], focus };
}

/**
 * A place that the last refresh took away, in whole or in part, and where that left the reader.
 * @type {{place: ReturnType<typeof notePlace>, emptied: boolean, scrollY: number, focused: Element | null} | null}
 */
let missing = null;

function forgetPlace() {
  missing = null;
}

/** Makes a change, and leaves the reader where they were. @param {number} coveredHeight @param {() => void} change */
function keepingPlace(coveredHeight, change) {
  const focused = document.activeElement;
  const links = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-live] :is(a, button, summary)")]);
  const present = notePlace(coveredHeight);
  const unmoved = missing?.scrollY === scrollY && missing.focused === focused;
  const place = missing && (missing.emptied || unmoved) ? missing.place : present;

  change();

  const anchor = [...place.landmarks, ...present.landmarks].find(({ find }) => find());
  if (anchor) scrollBy(0, (anchor.find()?.getBoundingClientRect().top ?? 0) - anchor.top);
  const wanted = place.focus?.();
  const position = links.findIndex((link) => link === focused);
  if (wanted instanceof HTMLElement && !(focused instanceof HTMLInputElement)) {
    wanted.focus({ preventScroll: true });
  } else if (position >= 0 && document.activeElement !== focused) {
    const nearestFirst = [...links.slice(position), ...links.slice(0, position).reverse()];
    nearestFirst.find((link) => link.isConnected)?.focus({ preventScroll: true });
  }
  const whole = (place.landmarks.length === 0 || anchor === place.landmarks[0]) && (!place.focus || wanted);
  const emptied = !document.querySelector("[data-age-milliseconds]");
  missing = whole ? null : { place, emptied, scrollY, focused: document.activeElement };
}

// A browser that has dropped the page restores the scroll position on Back, but not the focus.
document.querySelector("main")?.addEventListener("click", ({ target }) => {
  const link = target instanceof Element && target.closest("a");
  if (link) history.replaceState({ followed: selectorOf(link) }, "");
});
if (history.state?.followed) {
  /** @type {HTMLElement | null} */ (document.querySelector(history.state.followed))?.focus({ preventScroll: true });
}
