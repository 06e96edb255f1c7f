// The task tree as the reader uses it: it follows the step, folds, zooms and takes keys.
'use strict';
/* global valueAt, clamp, findPart, reveal, signScrolling, shape, Outline, TaskBoxes */
/* exported TaskTree */

const BOXES_AT_FIRST = 31;
const MOST_BOXES = 2000;
const LEAST_LEGIBLE_SCALE = 0.75;
const OUTSIDE_TASKS = ['scanning', 'parked', 'terminating', 'absent'];

let treesMade = 0;

class TaskTree {
  /**
   * @param {HTMLElement} root
   * @param {Run} run
   * @param {Map<number, Lane>} lanes
   * @param {(step: number) => void} goTo
   */
  constructor(root, run, lanes, goTo) {
    this.root = root;
    this.run = run;
    this.lanes = lanes;
    this.goTo = goTo;
    this.box = findPart(root, '.tree', HTMLElement);
    this.drawing = findPart(this.box, 'svg', SVGSVGElement);
    this.legend = findPart(root, '.runners', HTMLElement);
    this.outline = new Outline(run);
    this.painter = new TaskBoxes(this.outline, lanes);
    this.id = `tree-${++treesMade}`;
    /** @type {Map<Branch, SVGElement>} */
    this.boxes = new Map();
    this.layer = shape('g', {});
    this.drawing.append(this.layer);
    this.size = {width: 1, height: 1};
    this.scale = 1;
    this.step = 1;
    /** @type {Branch | undefined} */
    this.current = undefined;
    /** @type {Branch | undefined} */
    this.chosen = this.outline.forest.children[0];
    this.outline.unfold(BOXES_AT_FIRST);
    this.box.addEventListener('keydown', (event) => this.press(event));
  }

  /**
   * The task that the step makes, takes or ends, or else the one that its thread is inside.
   * @param {number} step
   */
  branchAt(step) {
    const [thread] = this.run.accesses[step - 1];
    const activity = valueAt(/** @type {Lane} */ (this.lanes.get(thread)).activity, step);
    // A completer returns without a step, and may stay pending.
    const isOutside = OUTSIDE_TASKS.includes(activity || 'absent');
    let innermost;
    let latest = 0;
    for (const branch of this.outline.tasks) {
      const {from, begun, ended, thread: taker} = /** @type {Task} */ (branch.task);
      if (from === step || begun === step || ended === step) return branch;
      const goesOn = ended < 0 ? branch.neverRuns || !isOutside : ended > step;
      if (taker === thread && goesOn && begun > latest && begun < step) {
        innermost = branch;
        latest = begun;
      }
    }
    return innermost;
  }

  /** @param {number} step */
  show(step) {
    this.step = step;
    this.current = this.branchAt(step);
    this.chosen = this.current || this.chosen;
    const hasChanged = this.current && this.outline.leadTo(this.current);
    if (hasChanged || this.boxes.size === 0) this.draw();
    this.mark();
  }

  draw() {
    const {shown, rows} = this.outline.layOut();
    this.boxes = new Map(shown.map((branch, index) => {
      const box = this.painter.box(branch);
      box.id = `${this.id}-${index}`;
      box.addEventListener('click', ({target}) =>
        this.use(branch, target instanceof Element && Boolean(target.closest('.joint'))));
      return [branch, box];
    }));
    this.layer.replaceChildren(this.painter.lines(shown), ...this.boxes.values());
    this.legend.replaceChildren(...this.painter.keys(shown));
    this.size = this.painter.sizeOf(shown, rows);
    this.resize(this.scale);
  }

  /**
   * Each way, it shrinks only until it fits, so that a tall tree keeps its width.
   * @param {number} scale
   */
  resize(scale) {
    const {width, height} = this.size;
    let [across, down] = [1, 1];
    if (scale < 1) {
      const room = parseFloat(getComputedStyle(this.box).maxHeight) -
        parseFloat(getComputedStyle(this.drawing).marginBottom);
      across = clamp((this.box.clientWidth - 1) / width, scale, 1);
      down = clamp(room / height, scale, 1);
    }
    this.scale = Math.min(across, down);
    this.layer.setAttribute('transform', `scale(${across} ${down})`);
    this.drawing.setAttribute('width', String(Math.floor(width * across)));
    this.drawing.setAttribute('height', String(Math.floor(height * down)));
    this.drawing.classList.toggle('small', this.scale < LEAST_LEGIBLE_SCALE);
  }

  mark() {
    for (const [branch, box] of this.boxes) {
      box.classList.toggle('later', branch.from > this.step);
      box.classList.toggle('current', branch === this.current);
      box.classList.toggle('picked', branch === this.chosen);
    }
    const chosen = this.chosen && this.boxes.get(this.chosen);
    if (!chosen) return;
    this.box.setAttribute('aria-activedescendant', chosen.id);
    reveal(this.box, chosen.getBoundingClientRect());
    signScrolling(this.root);
  }

  /** @param {number} factor */
  zoom(factor) {
    this.resize(this.scale * factor);
    this.mark();
  }

  /** @type {(mostBoxes: number, scale: number) => void} */
  unfold(mostBoxes, scale) {
    this.outline.unfold(mostBoxes);
    if (this.chosen) this.outline.leadTo(this.chosen);
    this.scale = scale;
    this.draw();
    this.mark();
  }

  showAll() { this.unfold(MOST_BOXES, 0); }

  fold() { this.unfold(BOXES_AT_FIRST, 1); }

  /** @type {(branch: Branch, folds: boolean) => void} */
  use(branch, folds) {
    this.chosen = branch;
    if (branch.task && !folds) {
      this.goTo(branch.task.begun < 0 ? branch.task.from : branch.task.begun);
    } else if (branch.children.length > 0) {
      this.outline.toggle(branch);
      this.draw();
      this.mark();
    }
  }

  /**
   * It takes only keys that mean nothing to the rest of the page.
   * @param {KeyboardEvent} event
   */
  press(event) {
    if (!this.chosen || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === 'Enter' || event.key === ' ') {
      this.use(this.chosen, event.key === ' ');
    } else if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
      const shown = [...this.boxes.keys()];
      const index = shown.indexOf(this.chosen) + (event.key === 'ArrowDown' ? 1 : -1);
      this.chosen = shown[clamp(index, 0, shown.length - 1)];
      this.mark();
    } else {
      return;
    }
    event.preventDefault();
  }
}
