// A pool as it was after a step: its words, its idle stack and its queues.
'use strict';
/* global lastUpTo, valueAt, element, findPart, reveal */
/* exported PoolView */

const SLOTS_AT_EACH_END = 5;
const MOST_QUEUES = 30;
const MOST_IDLE_WORKERS = 6;
const QUEUE_HEADS = ['queue', 'owner is', 'base', 'top', 'tasks, base (stolen first) to top'];
const ABOUT_PLACEHOLDERS = 'A placeholder is an empty task. It fills the slot of one that its ' +
  'owner has dug out of the middle of the deque, and whoever reaches it throws it away.';

/** @type {Record<string, string>} */
const OWNER_IS = {helping: 'in a join', absent: 'gone'};

/** @type {<T>(changes: Changes<T>, step: number) => boolean} */
const changesAt = (changes, step) => valueAt(changes, step) !== valueAt(changes, step - 1);

/** @type {(tag: string, ...cells: (Node | string)[]) => HTMLElement} */
const rowOf = (tag, ...cells) => element('tr', '', ...cells.map((cell) => element(tag, '', cell)));

/** @type {(text: string | number, changed: boolean) => HTMLElement} */
const marked = (text, changed) => element('span', changed ? 'changed' : '', String(text));

// Whether a long list is whole. It is cut short until the reader asks for the rest.
class Remainder {
  /** @param {() => void} onOpen */
  constructor(onOpen) {
    this.isOpen = false;
    this.onOpen = onOpen;
  }

  /** @param {number} count */
  button(count) {
    const button = element('button', 'remainder', `${count} more`);
    button.addEventListener('click', () => {
      this.isOpen = true;
      this.onOpen();
    });
    return button;
  }
}

class QueueView {
  /**
   * @param {Queue} queue
   * @param {Map<number, Lane>} lanes
   * @param {Remainder} middle
   */
  constructor(queue, lanes, middle) {
    this.middle = middle;
    this.lanes = lanes;
    this.queue = queue;
    /** @type {Map<number, Entry[]>} */
    this.entriesAt = new Map();
    for (const entry of queue.entries) {
      const earlier = this.entriesAt.get(entry[0]) || [];
      earlier.push(entry);
      this.entriesAt.set(entry[0], earlier);
    }
    this.changeSteps = new Set([...queue.entries.flatMap(([, , from, until]) => [from, until]),
      ...[...queue.base, ...queue.top].map(([step]) => step)]);
  }

  /**
   * What is there after the step, or else what the step has taken.
   * @type {(position: number, step: number) => Entry | undefined}
   */
  entryAt(position, step) {
    const entries = this.entriesAt.get(position) || [];
    const entry = entries[lastUpTo(entries, step, (each) => each[2])];
    return entry && (entry[3] < 0 || entry[3] >= step) ? entry : undefined;
  }

  /** @type {(position: number, step: number, className?: string) => Node} */
  slot(position, step, className = '') {
    const entry = this.entryAt(position, step);
    if (!entry) return element('span', 'slot vacant', 'taken');
    const [, name, from, until, taker, isPlaceholder] = entry;
    const slot = element('span', `slot ${className}`, name);
    slot.title = name;
    slot.classList.toggle('placeholder', Boolean(isPlaceholder));
    slot.classList.toggle('changed', from === step);
    if (until !== step) return slot;
    slot.classList.add('leaving');
    const takersName = /** @type {Lane} */ (this.lanes.get(taker)).name;
    return element('span', 'changed', slot, `taken by ${takersName} `);
  }

  /** @type {(base: number, top: number, step: number) => HTMLElement} */
  slots(base, top, step) {
    const list = element('span', '');
    const [first, end] = [base + SLOTS_AT_EACH_END, top - SLOTS_AT_EACH_END];
    const isCut = !this.middle.isOpen && end - first > 1;
    let hidden = 0;
    for (let position = base; position < top; ++position) {
      const isInMiddle = isCut && position >= first && position < end;
      const entry = this.entryAt(position, step);
      if (isInMiddle && !(entry && entry[2] === step)) {
        ++hidden;
      } else {
        if (hidden > 0) list.append(this.middle.button(hidden));
        hidden = 0;
        list.append(this.slot(position, step));
      }
    }
    // A push fills the slot a step before it moves top.
    if (this.entryAt(top, step)) list.append(this.slot(top, step, 'beyond'));
    return list;
  }

  /** @param {number} step */
  isEmptyAt(step) { return valueAt(this.queue.base, step) === valueAt(this.queue.top, step); }

  /** @type {(step: number, activity: string) => HTMLElement} */
  row(step, activity) {
    const {name, base, top} = this.queue;
    const [low, high] = [valueAt(base, step), valueAt(top, step)];
    return rowOf('td', name, activity, marked(low === undefined ? '' : low, changesAt(base, step)),
      marked(high === undefined ? '' : high, changesAt(top, step)),
      low === undefined || high === undefined ? '' : this.slots(low, high, step));
  }
}

class PoolView {
  /**
   * @param {Pool} pool
   * @param {Map<number, Lane>} lanes
   */
  constructor(pool, lanes) {
    this.pool = pool;
    this.lanes = lanes;
    this.step = 1;
    this.actor = -1;
    this.head = element('div', '');
    this.box = element('div', 'queues scrolls');
    this.box.tabIndex = 0;
    this.box.ariaLabel = `The queues of ${pool.title}`;
    this.box.setAttribute('role', 'group');
    this.root = pool.queues.length === 0 ? element('p', 'faint', `${pool.title} gets no work.`) :
      element('div', 'pool', this.head, this.box);

    // The button that had the focus is gone once its list is whole.
    const remainder = () => new Remainder(() => {
      this.draw();
      this.box.focus({preventScroll: true});
    });
    this.otherQueues = remainder();
    this.otherIdlers = remainder();
    this.queues = pool.queues.map((queue) => new QueueView(queue, lanes, remainder())).sort(
      (a, b) => a.queue.owner - b.queue.owner);
  }

  /** @param {number} step */
  idleStack(step) {
    const stack = [];
    for (const [when, thread] of this.pool.idleChanges) {
      if (when > step) break;
      if (thread < 0) {
        stack.pop();
      } else {
        stack.push(thread);
      }
    }
    if (stack.length === 0) return 'empty';
    const shown = stack.reverse().slice(0, this.otherIdlers.isOpen ? undefined : MOST_IDLE_WORKERS);
    const hidden = stack.length - shown.length;
    return element('span', '', `top: worker ${shown.join(' → ')}`,
      ...hidden > 0 ? [' → ', this.otherIdlers.button(hidden)] : []);
  }

  /** @param {number} step */
  words(step) {
    const rows = Object.entries(this.pool.readings).map(([name, changes]) => {
      const [word, meaning] = valueAt(changes, step) || ['', 'not read yet'];
      return rowOf('td', name, element('code', '', word),
        marked(meaning, changesAt(changes, step)));
    });
    return element('table', 'words', ...rows, rowOf('td', 'idle stack', '', this.idleStack(step)));
  }

  /**
   * However many there are, it has the acting thread's queue and any that the step changes.
   * @type {(step: number, actor: number) => HTMLElement}
   */
  queueTable(step, actor) {
    const rows = [];
    let hidden = 0;
    for (const view of this.queues) {
      const owner = this.lanes.get(view.queue.owner);
      const activity = owner ? valueAt(owner.activity, step) || 'absent' : '';
      const isActing = view.queue.owner === actor;
      const isConcerned = view.changeSteps.has(step) || isActing;
      const isGone = activity === 'absent' && view.isEmptyAt(step) && !view.changeSteps.has(step);
      if (view.queue.from > step || isGone) continue;
      if (rows.length >= MOST_QUEUES && !this.otherQueues.isOpen && !isConcerned) {
        ++hidden;
      } else {
        const row = view.row(step, OWNER_IS[activity] || activity);
        row.classList.toggle('acting', isActing);
        rows.push(row);
      }
    }
    if (hidden > 0) rows.push(rowOf('td', this.otherQueues.button(hidden)));
    return element('table', '', element('thead', '', rowOf('th', ...QUEUE_HEADS)),
      element('tbody', '', ...rows));
  }

  draw() {
    const {title, parallelism} = this.pool;
    const heading = element('h3', '', `In ${title}, whose parallelism is ${parallelism}`);
    this.head.replaceChildren(heading, this.words(this.step));
    const table = this.queueTable(this.step, this.actor);
    this.box.replaceChildren(table,
      table.querySelector('.placeholder') ? element('p', 'faint', ABOUT_PLACEHOLDERS) : '');
  }

  /** @type {(step: number, actor: number) => void} */
  show(step, actor) {
    if (this.queues.length === 0) return;
    this.step = step;
    this.actor = actor;
    this.draw();
    const headHeight = findPart(this.box, 'thead', HTMLElement).offsetHeight;
    this.box.style.setProperty('--head', `${headHeight}px`);
    const news = this.box.querySelector('.changed') || this.box.querySelector('.acting');
    if (news) reveal(this.box, news.getBoundingClientRect());
  }
}
