// @ts-check
// Brings the page up to date in place. What has not changed stays the same node, and so keeps its focus and selection.

/** What tells an element from its siblings, or "". @param {Node} node @returns {string} */
function keyOf(node) {
  if (!(node instanceof Element)) return "";
  return node.id || node.getAttribute("data-key") || node.getAttribute("data-queue") || "";
}

/** @param {Node} old @param {Node} fresh */
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) {
    // What the reader has unfolded stays open.
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  patchChildren(old, fresh);
}

/** Pairs children of the same name and key, in their order. @param {Element} old @param {Element} fresh */
function patchChildren(old, fresh) {
  /** @param {Node} node */
  const kindOf = (node) => `${node.nodeName} ${keyOf(node)}`;
  /** @type {Map<string, ChildNode[]>} */
  const unpaired = new Map();
  for (const child of old.childNodes) {
    unpaired.set(kindOf(child), [...(unpaired.get(kindOf(child)) ?? []), child]);
  }
  const wanted = [...fresh.childNodes].map((child) => {
    const twin = unpaired.get(kindOf(child))?.shift();
    if (twin) patch(twin, child);
    return twin ?? child;
  });
  for (const child of [...unpaired.values()].flat()) child.remove();
  // Moving an element would drop its selection, so text between elements gives way instead.
  let next = old.firstChild;
  for (const child of wanted) {
    if (child instanceof Element && child.parentNode === old) {
      while (next && !(next instanceof Element)) {
        const text = next;
        next = next.nextSibling;
        text.remove();
      }
    }
    if (child === next) next = next.nextSibling;
    else old.insertBefore(child, next);
  }
}
