// The shape of the task tree: what is folded, and where the rest goes. A tree may be as deep as
// the run is long, so nothing here recurses.
'use strict';
/* exported Outline */

const MOST_CHILDREN = 24;
const BUNDLE_SIZE = 10;

// A task, or else a bundle of tasks that have too many siblings to show at once.
class Branch {
  /**
   * @param {Task} [task]
   * @param {boolean} [neverRuns]
   */
  constructor(task, neverRuns = false) {
    this.task = task;
    this.neverRuns = neverRuns;
    /** @type {Branch | undefined} */
    this.parent = undefined;
    /** @type {Branch[]} */
    this.children = [];
    this.tasksBelow = 0;
    this.neverRunBelow = 0;
    this.from = task ? task.from : Infinity;
    this.isOpen = false;
    this.column = -1;
    this.row = 0;
  }

  /** @param {Branch[]} children whose own children are in place already */
  adopt(children) {
    this.children = children;
    while (this.children.length > MOST_CHILDREN) this.children = bundled(this.children);
    for (const child of this.children) {
      child.parent = this;
      this.from = Math.min(this.from, child.from);
      this.tasksBelow += child.tasksBelow + (child.task ? 1 : 0);
      this.neverRunBelow += child.neverRunBelow + (child.neverRuns ? 1 : 0);
    }
    return this;
  }

  ancestors() {
    const found = [];
    for (let above = this.parent; above; above = above.parent) found.push(above);
    return found;
  }
}

/** @type {(branches: Branch[]) => Branch[]} */
const bundled = (branches) =>
  Array.from({length: Math.ceil(branches.length / BUNDLE_SIZE)}, (_, index) => {
    const part = branches.slice(index * BUNDLE_SIZE, (index + 1) * BUNDLE_SIZE);
    return part.length === 1 ? part[0] : new Branch().adopt(part);
  });

class Outline {
  /** @param {Run} run */
  constructor(run) {
    const neverRun = new Set(run.neverRun);
    const newestFirst = [...run.tasks].sort((a, b) => b.from - a.from);
    /** @type {Map<number, Branch[]>} */
    const families = new Map();
    /** @param {number} parent */
    const childrenOf = (parent) => (families.get(parent) || []).reverse();
    this.tasks = newestFirst.map((task) => {
      const branch = new Branch(task, neverRun.has(task.number)).adopt(childrenOf(task.number));
      const siblings = families.get(task.parent) || [];
      siblings.push(branch);
      families.set(task.parent, siblings);
      return branch;
    });
    this.forest = new Branch().adopt(childrenOf(-1));
    /**
     * Those that are open only for as long as they lead to the step's task.
     * @type {Set<Branch>}
     */
    this.trail = new Set();
  }

  /** @param {Branch} branch */
  isOpen(branch) { return branch.isOpen || this.trail.has(branch); }

  /**
   * Opens the levels from the root on, and folds the rest.
   * @param {number} mostBoxes
   */
  unfold(mostBoxes) {
    const queue = [this.forest];
    let boxes = 0;
    for (const branch of queue) {
      boxes += branch.children.length;
      branch.isOpen = boxes <= mostBoxes;
      queue.push(...branch.children);
    }
    this.trail.clear();
  }

  /**
   * Says whether that has opened or folded anything.
   * @param {Branch} branch
   */
  leadTo(branch) {
    const before = this.trail;
    const folded = branch.ancestors().filter((above) => !above.isOpen);
    this.trail = new Set(folded);
    return folded.length !== before.size || folded.some((above) => !before.has(above));
  }

  /** @param {Branch} branch */
  toggle(branch) {
    branch.isOpen = !this.isOpen(branch);
    for (const above of branch.ancestors()) above.isOpen = true;
    this.trail = new Set([...this.trail].filter((each) => each !== branch && !each.isOpen));
  }

  // Gives the branches that show, each before its children. Each tip has a row of its own.
  layOut() {
    const shown = [];
    const stack = [this.forest];
    let rows = 0;
    for (let branch = stack.pop(); branch; branch = stack.pop()) {
      shown.push(branch);
      const children = this.isOpen(branch) ? branch.children : [];
      if (children.length === 0) branch.row = rows++;
      for (const child of children) child.column = branch.column + 1;
      stack.push(...[...children].reverse());
    }
    for (const branch of [...shown].reverse()) {
      const {children} = branch;
      if (this.isOpen(branch) && children.length > 0) {
        branch.row = (children[0].row + children[children.length - 1].row) / 2;
      }
    }
    return {shown: shown.slice(1), rows};
  }
}
