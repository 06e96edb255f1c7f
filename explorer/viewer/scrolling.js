// Boxes that scroll by themselves, which have the class "scrolls".
'use strict';
/* exported reveal, signScrolling, watchScrolling */

// Rounding, or a line's empty edge.
const NEGLIGIBLE_PIXELS = 2;

/**
 * Scrolls a box, and not the page, until a span of the window shows, clear of the box's signs.
 * @param {Element} box
 * @param {{top: number, bottom: number, left?: number, right?: number}} span
 */
function reveal(box, {top, bottom, left, right}) {
  const frame = box.getBoundingClientRect();
  const style = getComputedStyle(box);
  const ceiling = frame.top + parseFloat(style.scrollPaddingTop);
  const floor = frame.top + box.clientHeight - parseFloat(style.scrollPaddingBottom);
  if (top < ceiling || bottom > floor) {
    box.scrollTop += Math.min(top - ceiling, (top + bottom - ceiling - floor) / 2);
  }
  if (left === undefined || right === undefined) return;
  if (left < frame.left || right > frame.left + box.clientWidth) {
    box.scrollLeft += (left + right - frame.left - frame.right) / 2;
  }
}

/**
 * Says which way each box goes on, since many systems show no scroll bar until it is used.
 * @param {HTMLElement} root
 */
function signScrolling(root) {
  /** @type {(pixels: number, arrow: string) => string} */
  const sign = (pixels, arrow) => (pixels > NEGLIGIBLE_PIXELS ? arrow : '');
  const signs = Array.from(root.querySelectorAll('.scrolls'), (box) => ({
    box,
    above: sign(box.scrollTop, '▲'),
    beyond: sign(box.scrollLeft, '◀') +
      sign(box.scrollHeight - box.clientHeight - box.scrollTop, '▼') +
      sign(box.scrollWidth - box.clientWidth - box.scrollLeft, '▶'),
  }));
  for (const {box, above, beyond} of signs) {
    box.setAttribute('data-above', above);
    box.setAttribute('data-beyond', beyond);
  }
}

/** @param {HTMLElement} root */
function watchScrolling(root) {
  root.addEventListener('scroll', () => signScrolling(root), {capture: true});
  new ResizeObserver(() => signScrolling(root)).observe(root);
}
