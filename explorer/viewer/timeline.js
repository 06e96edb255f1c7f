// A lane for each thread. It is redrawn only when the visible range changes.
'use strict';
/* global lastUpTo, valueAt, clamp, findPart, reveal, shape, label */
/* exported Timeline */

const NAME_WIDTH = 70;
const ORIGIN_WIDTH = 135;
const SPARE_WIDTH = 38;
const NARROWEST_WITH_ORIGINS = 480;
const AXIS_HEIGHT = 16;
const TICK_WIDTH = 70;
const RIGHT_MARGIN = 6;
const TALLEST_LANE = 24;
const SHORTEST_LABELLED_LANE = 11;
const PREFERRED_HEIGHT = 130;
const MOST_HEIGHT = 900;
const FEWEST_STEPS_SHOWN = 40;

/** @type {(x: number, tip: number, length: number) => string} */
const arrowhead = (x, tip, length) =>
  `M${x} ${tip}l${-length * 0.6} ${length}h${length * 1.2}z`;

class Timeline {
  /**
   * @param {HTMLElement} root
   * @param {Run} run
   * @param {(step: number) => void} goTo
   * @param {(step: number) => void} dragTo
   */
  constructor(root, run, goTo, dragTo) {
    this.root = root;
    this.run = run;
    this.box = findPart(root, '.timeline', HTMLElement);
    this.drawing = findPart(this.box, 'svg', SVGSVGElement);
    this.axis = findPart(root, '.axis', SVGSVGElement);
    this.axis.setAttribute('height', String(AXIS_HEIGHT));
    this.cursor = shape('rect', {class: 'cursor', width: 2, height: '100%'});
    this.tip = shape('title', {});
    this.names = shape('g', {});
    this.bars = shape('g', {});
    this.drawing.append(this.tip, this.names, this.bars, this.cursor);
    // The explorer's clean-up thread often does nothing but begin and end.
    this.lanes = run.threads.filter(({startEvent, activity}, row) =>
      row === 0 || startEvent >= 0 || valueAt(activity, activity[0][0] + 1) !== 'absent');
    this.rows = new Map(this.lanes.map((lane, row) => [lane.number, row]));
    const lanes = this.lanes.length;
    this.laneHeight = Math.min(
      clamp(PREFERRED_HEIGHT / lanes, SHORTEST_LABELLED_LANE, TALLEST_LANE), MOST_HEIGHT / lanes);
    this.width = 0;
    this.first = 1;
    this.shown = run.steps;
    this.step = 1;
    this.drawing.setAttribute('height', String(Math.round(lanes * this.laneHeight)));
    for (const part of [this.axis, this.drawing]) this.listen(part, goTo, dragTo);
    new ResizeObserver(() => this.resize()).observe(this.box);
  }

  /**
   * @param {SVGSVGElement} part
   * @param {(step: number) => void} goTo
   * @param {(step: number) => void} dragTo
   */
  listen(part, goTo, dragTo) {
    /** @param {MouseEvent} event */
    const pointOf = (event) => {
      const {left, top} = this.drawing.getBoundingClientRect();
      return [event.clientX - left, part === this.axis ? -1 : event.clientY - top];
    };
    // A finger that moves is scrolling, and only a tap makes a click.
    part.addEventListener('pointermove', (event) => {
      const [x, y] = pointOf(event);
      this.tip.textContent = this.describe(x, y);
      const isDrag = event.pointerType === 'mouse' && event.buttons === 1;
      if (isDrag && x >= this.labelWidth) dragTo(this.stepAt(x));
    });
    part.addEventListener('click', (event) => {
      const [x, y] = pointOf(event);
      const lane = this.laneAt(y);
      if (x >= this.labelWidth) {
        goTo(this.stepAt(x));
      } else if (lane && lane.startEvent >= 0) {
        goTo(this.run.events[lane.startEvent].step);
      }
    });
  }

  get isNarrow() { return this.width < NARROWEST_WITH_ORIGINS; }

  get labelWidth() { return NAME_WIDTH + (this.isNarrow ? SPARE_WIDTH : ORIGIN_WIDTH); }

  get pixelsPerStep() { return (this.width - this.labelWidth - RIGHT_MARGIN) / this.shown; }

  /** @param {number} step */
  xOf(step) { return this.labelWidth + (step - this.first) * this.pixelsPerStep; }

  /** @param {number} thread */
  yOf(thread) { return ((this.rows.get(thread) || 0) + 0.5) * this.laneHeight; }

  /** @param {number} x */
  stepAt(x) { return this.first + Math.floor((x - this.labelWidth) / this.pixelsPerStep); }

  /** @type {(y: number) => Lane | undefined} */
  laneAt(y) { return this.lanes[Math.floor(y / this.laneHeight)]; }

  /** @type {(x: number, y: number) => string} */
  describe(x, y) {
    const lane = this.laneAt(y);
    if (!lane) return '';
    const lines = [`${lane.name} (T${lane.number}) ${lane.javaName}`];
    if (x >= this.labelWidth) {
      lines.push(`step ${this.stepAt(x)}: ${valueAt(lane.activity, this.stepAt(x)) || 'absent'}`);
    }
    if (lane.startEvent >= 0) lines.push(`Why: ${this.run.events[lane.startEvent].text}`);
    return lines.join('\n');
  }

  /** @param {number} step */
  show(step) {
    this.step = step;
    if (step < this.first || step >= this.first + this.shown) this.zoom(1);
    if (this.width > 0) this.placeCursor();
  }

  placeCursor() {
    this.cursor.setAttribute('x', String(this.xOf(this.step) - 1));
    const thread = this.run.accesses[this.step - 1][0];
    const y = this.drawing.getBoundingClientRect().top + this.yOf(thread);
    reveal(this.box, {top: y - this.laneHeight / 2, bottom: y + this.laneHeight / 2});
  }

  /**
   * Centres the range on the current step.
   * @param {number} factor
   */
  zoom(factor) {
    const steps = this.run.steps;
    this.shown = Math.min(steps, Math.max(FEWEST_STEPS_SHOWN, Math.round(this.shown / factor)));
    this.first = clamp(this.step - Math.floor(this.shown / 2), 1, steps - this.shown + 1);
    if (this.width > 0) this.draw();
  }

  resize() {
    this.width = this.box.clientWidth;
    this.root.style.setProperty('--labels', `${this.labelWidth}px`);
    for (const part of [this.axis, this.drawing]) part.setAttribute('width', String(this.width));
    this.names.replaceChildren(...this.drawNames());
    this.draw();
  }

  draw() {
    // One path for each class keeps the drawing small, however many steps it covers.
    /** @type {Map<string, Set<string>>} */
    const paths = new Map();
    /** @type {Pen} */
    const pen = (className, part) => {
      paths.set(className, (paths.get(className) || new Set()).add(part));
    };
    this.drawActivities(pen);
    this.drawEvents(pen);
    const shapes = Array.from(paths,
      ([className, parts]) => shape('path', {class: className, d: [...parts].join('')}));
    this.bars.replaceChildren(...shapes);
    this.drawAxis();
    this.placeCursor();
  }

  /** @param {Pen} pen */
  drawActivities(pen) {
    const end = this.first + this.shown;
    const thickness = this.laneHeight * 0.72;
    for (const {number, activity} of this.lanes) {
      const top = this.yOf(number) - thickness / 2;
      let index = Math.max(0, lastUpTo(activity, this.first, (change) => change[0]));
      for (; index < activity.length && activity[index][0] < end; ++index) {
        const [from, name] = activity[index];
        const until = index + 1 < activity.length ? Math.min(activity[index + 1][0], end) : end;
        const left = Math.round(this.xOf(Math.max(from, this.first)));
        const right = Math.round(this.xOf(until));
        if (name === 'absent' || right <= left) continue;
        pen(name, `M${left} ${top.toFixed(1)}H${right}v${thickness.toFixed(1)}H${left}z`);
      }
    }
  }

  /**
   * Those in the range, each with its place.
   * @template {{step: number}} T
   * @param {T[]} items
   * @returns {[T, number][]}
   */
  visible(items) {
    /** @param {number} step */
    const after = (step) => lastUpTo(items, step, (item) => item.step) + 1;
    return items.slice(after(this.first - 1), after(this.first + this.shown - 1))
      .map((item) => [item, Math.round(this.xOf(item.step)) + 0.5]);
  }

  /** @param {Pen} pen */
  drawEvents(pen) {
    for (const [{thread, kind, other}, x] of this.visible(this.run.events)) {
      const [own, others] = [Math.round(this.yOf(thread)), Math.round(this.yOf(other))];
      if ((kind === 'start' || kind === 'spare') && other >= 0) {
        pen('line birth', `M${x} ${own}V${others}`);
        pen('birth', `M${x} ${others - 5}l3 5l-3 5l-3 -5z`);
      } else if (kind === 'steal') {
        pen('line steal', `M${x} ${others}V${own}`);
        pen('steal', arrowhead(x, own, others < own ? -4 : 4));
      } else if (kind === 'dig') {
        pen('dig', arrowhead(x, own - 4, 8));
      }
    }
    for (const [{step}, x] of this.visible(this.run.failure ? this.run.failure.clues : [])) {
      const y = this.yOf(this.run.accesses[step - 1][0]);
      pen('line clue', `M${x - 4} ${y}a4 4 0 0 0 8 0a4 4 0 0 0 -8 0`);
    }
  }

  /** @type {(name: string, origin: string, y: number) => SVGElement[]} */
  rowHead(name, origin, y) {
    return [label(name, 0, y, NAME_WIDTH - 4),
      label(origin, NAME_WIDTH, y, this.labelWidth - NAME_WIDTH,
        origin.startsWith('spare') ? 'birth' : 'faint')];
  }

  drawNames() {
    const every = Math.ceil(SHORTEST_LABELLED_LANE / this.laneHeight);
    return this.lanes.filter((_, index) => index % every === 0).flatMap((lane) => {
      const brief = lane.origin.startsWith('spare') ? 'spare' : '';
      return this.rowHead(lane.name, this.isNarrow ? brief : lane.origin, this.yOf(lane.number));
    });
  }

  drawAxis() {
    const power = 10 ** Math.ceil(Math.log10(TICK_WIDTH / Math.max(this.pixelsPerStep, 1e-6)));
    const fits = [power / 5, power / 2].find((steps) => steps * this.pixelsPerStep >= TICK_WIDTH);
    const tick = Math.ceil(fits || power);
    const end = this.stepAt(this.width - 45);
    const parts = this.rowHead('thread', this.isNarrow ? 'why' : 'why it exists', AXIS_HEIGHT / 2);
    for (let step = Math.ceil(this.first / tick) * tick; step < end; step += tick) {
      parts.push(shape('path', {class: 'line faint', d: `M${this.xOf(step)} 2V${AXIS_HEIGHT - 2}`}),
        label(String(step), this.xOf(step) + 3, AXIS_HEIGHT / 2, TICK_WIDTH, 'faint'));
    }
    this.axis.replaceChildren(...parts);
  }
}
