// Searching by step, and making elements. Text from a run only ever becomes a text node.
'use strict';
/* exported lastUpTo, valueAt, clamp, element, findPart */

/**
 * The index of the last item at or before `step`, or -1.
 * @template T
 * @param {T[]} items in order of their steps
 * @param {number} step
 * @param {(item: T) => number} stepOf
 */
function lastUpTo(items, step, stepOf) {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (stepOf(items[middle]) <= step) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low - 1;
}

/**
 * @template T
 * @param {Changes<T>} changes
 * @param {number} step
 * @returns {T | undefined}
 */
function valueAt(changes, step) {
  const index = lastUpTo(changes, step, (change) => change[0]);
  return index < 0 ? undefined : changes[index][1];
}

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
const element = (tag, className, ...children) => {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
};

/**
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} type
 */
function findPart(root, selector, type) {
  const found = root.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}
