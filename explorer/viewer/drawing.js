// Making SVG, and saving a drawing as a file that needs no style sheet.
'use strict';
/* exported shape, label, saveDrawing */

const SAVED_STYLES = ['fill', 'stroke', 'stroke-width', 'stroke-dasharray', 'vector-effect'];
const DRAWING_FONT = {'font-size': 11, 'font-family': 'sans-serif'};
const SAVED_MARGIN = 8;
const KEY_WIDTH = 170;
const KEY_HEIGHT = 16;
const LONGEST_NAME_PART = 40;

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement('canvas').getContext('2d'));
ruler.font = `${DRAWING_FONT['font-size']}px ${DRAWING_FONT['font-family']}`;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * A line of text whose middle is at `y`, cut short to fit `width`.
 * @type {(text: string, x: number, y: number, width: number, className?: string) => SVGElement}
 */
const label = (text, x, y, width, className = '') => {
  const letters = [...text].slice(0, width / 2);
  let shown = letters.join('');
  while (letters.length > 0 && ruler.measureText(shown).width > width) {
    letters.pop();
    shown = `${letters.join('')}…`;
  }
  return shape('text', {x, y: y + 4, class: className, ...DRAWING_FONT}, shown);
};

/**
 * A copy in which each shape has its own colours, with nothing that marks the current step.
 * @param {SVGSVGElement} drawing
 */
function selfContained(drawing) {
  drawing.classList.add('saved');
  const copy = /** @type {SVGSVGElement} */ (drawing.cloneNode(true));
  const copies = copy.querySelectorAll('*');
  drawing.querySelectorAll('*').forEach((original, index) => {
    const style = getComputedStyle(original);
    if (style.visibility === 'hidden') copies[index].remove();
    for (const name of SAVED_STYLES) {
      const value = style.getPropertyValue(name);
      copies[index].setAttribute(name, value === 'currentcolor' ? style.color : value);
    }
  });
  drawing.classList.remove('saved');
  return Array.from(copy.childNodes);
}

/**
 * Each part is cut short by itself, so that a long scenario leaves room for the design.
 * @param {string[]} parts
 */
function fileNameOf(parts) {
  const words = parts.flatMap((part) =>
    [...part].slice(0, LONGEST_NAME_PART).join('').match(/[\p{L}\p{N}_]+/gu) || []);
  return `${words.join('-').toLowerCase()}.svg`;
}

/**
 * @param {SVGSVGElement[]} drawings of one width, to go one below the other
 * @param {string[]} title in parts
 * @param {NodeListOf<Element>} keys the items of its legend, each with a swatch or a sign first
 */
function saveDrawing(drawings, title, keys) {
  const {color, backgroundColor} = getComputedStyle(document.body);
  const width = Math.max(drawings[0].width.baseVal.value, 3 * KEY_WIDTH);
  const columns = Math.floor(width / KEY_WIDTH);
  let bottom = KEY_HEIGHT;
  const copies = drawings.map((drawing) => {
    const copy = shape('g', {transform: `translate(0 ${bottom})`}, ...selfContained(drawing));
    bottom += drawing.height.baseVal.value;
    return copy;
  });
  const keysTop = bottom + KEY_HEIGHT;
  const legend = Array.from(keys, (key, index) => {
    const x = index % columns * KEY_WIDTH;
    const y = keysTop + Math.floor(index / columns) * KEY_HEIGHT;
    const [sign, text] = Array.from(key.childNodes, (part) => part.textContent || '');
    const fill = getComputedStyle(key.children[0]).color;
    return shape('g', {}, shape('g', {fill}, label(sign || '■', x, y, KEY_HEIGHT)),
      label(text.trim(), x + KEY_HEIGHT, y, KEY_WIDTH - KEY_HEIGHT));
  });
  const size = {width: width + 2 * SAVED_MARGIN,
    height: keysTop + Math.ceil(keys.length / columns) * KEY_HEIGHT + SAVED_MARGIN};
  const file = shape('svg', {...size, viewBox: `0 0 ${size.width} ${size.height}`, fill: color},
    shape('rect', {...size, fill: backgroundColor}),
    shape('g', {transform: `translate(${SAVED_MARGIN} ${SAVED_MARGIN})`},
      label(title.filter(Boolean).join(', '), 0, KEY_HEIGHT / 3, width), ...legend, ...copies));

  const link = document.createElement('a');
  const text = new XMLSerializer().serializeToString(file);
  link.href = URL.createObjectURL(new Blob([text], {type: 'image/svg+xml'}));
  link.download = fileNameOf(title);
  link.click();
  URL.revokeObjectURL(link.href);
}
