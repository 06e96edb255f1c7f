// How a task looks in the tree, and the legend that explains it.
'use strict';
/* global element, shape, label */
/* exported TaskBoxes */

const BOX_WIDTH = 112;
const BOX_HEIGHT = 15;
const COLUMN_WIDTH = 134;
const ROW_HEIGHT = 18;
const THREAD_TAG_WIDTH = 24;
const JOINT_WIDTH = 14;
const NOTE_WIDTH = 130;
// Light enough for dark text. The threads after these get hues that the golden angle keeps apart.
const THREAD_COLOURS = ['#8ecbf0', '#f5c26b', '#7fd6b4', '#e6aacb', '#f3ea8a', '#f0a082'];
const GOLDEN_ANGLE = 137.5;

/** @type {Record<string, [sign: string, meaning: string]>} */
const FATES = {
  neverRun: ['∅', 'never run'],
  pending: ['…', 'not done at the end'],
  cancelled: ['×', 'cancelled'],
  failed: ['!', 'ends with an exception'],
};

/** @type {(branch: Branch) => [sign: string, meaning: string] | undefined} */
const fateOf = ({task, neverRuns}) => {
  if (neverRuns) return FATES.neverRun;
  return !task || task.outcome === 'completed' ? undefined : FATES[task.outcome] || FATES.failed;
};

/** @type {(branch: Branch) => number} */
const runnerOf = ({task, neverRuns}) => (task && !neverRuns ? task.thread : -1);

class TaskBoxes {
  /**
   * @param {Outline} outline
   * @param {Map<number, Lane>} lanes
   */
  constructor(outline, lanes) {
    this.outline = outline;
    this.lanes = lanes;
    this.colours = new Map(this.runnersOf(outline.tasks).map((thread, index) =>
      [thread, THREAD_COLOURS[index] || `hsl(${index * GOLDEN_ANGLE}, 65%, 76%)`]));
  }

  /** @param {Branch[]} branches */
  runnersOf(branches) {
    return [...new Set(branches.map(runnerOf))].filter((each) => each >= 0).sort((a, b) => a - b);
  }

  /** @param {number} thread */
  nameOf(thread) { return `${/** @type {Lane} */ (this.lanes.get(thread)).name} (T${thread})`; }

  /**
   * The middle of the box's left side.
   * @param {Branch} branch
   */
  pointOf({column, row}) { return {x: column * COLUMN_WIDTH + 2, y: (row + 0.5) * ROW_HEIGHT + 2}; }

  /** @type {(shown: Branch[], rows: number) => {width: number, height: number}} */
  sizeOf(shown, rows) {
    const width = shown.reduce((most, branch) => {
      const noteWidth = Math.min(NOTE_WIDTH, this.noteOn(branch).length * 7);
      return Math.max(most, this.pointOf(branch).x + COLUMN_WIDTH + noteWidth);
    }, 1);
    return {width, height: rows * ROW_HEIGHT + 4};
  }

  /** @param {Branch[]} shown */
  lines(shown) {
    const parts = shown.map((branch) => {
      if (!branch.parent || branch.column === 0) return '';
      const [from, to] = [this.pointOf(branch.parent), this.pointOf(branch)];
      return `M${from.x + BOX_WIDTH + JOINT_WIDTH} ${from.y}H${to.x - 4}V${to.y}H${to.x}`;
    });
    return shape('path', {class: 'line faint', d: parts.join('')});
  }

  /**
   * What stands where its children would.
   * @param {Branch} branch
   */
  noteOn(branch) {
    const {children, neverRuns, tasksBelow, neverRunBelow} = branch;
    if (children.length === 0) return neverRuns ? FATES.neverRun[1] : '';
    if (this.outline.isOpen(branch)) return '';
    return `${tasksBelow} more${neverRunBelow > 0 ? `, ${neverRunBelow} never run` : ''}`;
  }

  /** @param {Branch} branch */
  describe({task, neverRuns, tasksBelow}) {
    if (!task) return `${tasksBelow} tasks`;
    const facts = [task.thread >= 0 && `taken by ${this.nameOf(task.thread)}`,
      neverRuns && 'never run', task.outcome];
    return `${task.name}: ${facts.filter(Boolean).join(', ')}`;
  }

  /** @param {Branch} branch */
  box(branch) {
    const {x, y} = this.pointOf(branch);
    const runner = runnerOf(branch);
    const frame = shape('rect',
      {class: 'frame', x, y: y - BOX_HEIGHT / 2, width: BOX_WIDTH, height: BOX_HEIGHT, rx: 3});
    frame.style.color = this.colours.get(runner) || '';
    const [sign] = fateOf(branch) || [''];
    const name = branch.task ? `${sign} ${branch.task.name}`.trim() : this.describe(branch);
    const tag = runner < 0 ? '' : `T${runner}`;
    const tagWidth = runner < 0 ? 0 : THREAD_TAG_WIDTH + Math.max(0, tag.length - 3) * 7;
    const box = shape('g', {'role': 'treeitem', 'aria-level': branch.column + 1},
      shape('title', {}, this.describe(branch)), frame,
      label(name, x + 3, y, BOX_WIDTH - tagWidth - 4),
      label(tag, x + BOX_WIDTH - tagWidth, y, tagWidth + 4), this.joint(branch));
    box.classList.toggle('never-run', branch.neverRuns);
    box.classList.toggle('filled', runner >= 0);
    if (branch.children.length > 0) box.ariaExpanded = String(this.outline.isOpen(branch));
    return box;
  }

  /**
   * The control that folds it, and its note.
   * @param {Branch} branch
   */
  joint(branch) {
    const {x, y} = this.pointOf(branch);
    const left = x + BOX_WIDTH;
    const colour = branch.neverRuns || branch.neverRunBelow > 0 ? 'birth' : 'faint';
    const note = this.noteOn(branch);
    if (branch.children.length === 0) return note && label(note, left + 5, y, NOTE_WIDTH, colour);
    const upright = this.outline.isOpen(branch) ? '' : 'm-3 -3v6';
    return shape('g', {class: 'joint'},
      shape('rect', {x: left + 2, y: y - 6, width: JOINT_WIDTH - 2, height: 12, rx: 6}),
      shape('path', {class: 'line', d: `M${left + 5} ${y}h6${upright}`}),
      label(note, left + JOINT_WIDTH + 3, y, NOTE_WIDTH, colour));
  }

  /**
   * The legend's items for these boxes.
   * @param {Branch[]} shown
   */
  keys(shown) {
    const fates = new Set(shown.map(fateOf));
    const signs = Object.values(FATES).filter((fate) => fates.has(fate)).map((fate) =>
      element('li', '', element('b', fate === FATES.neverRun ? 'birth' : '', fate[0]),
        ` ${fate[1]}`));
    return [...signs, ...this.runnersOf(shown).map((thread) => {
      const swatch = element('i', '');
      swatch.style.color = this.colours.get(thread) || '';
      return element('li', '', swatch, this.nameOf(thread));
    })];
  }
}
