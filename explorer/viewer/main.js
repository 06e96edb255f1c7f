// The page as a whole: a panel for each run, the keyboard, and the link to a step.
'use strict';
/* global findPart, Address, Panel */

/** @type {Record<string, string>} */
const KEYS = {
  'ArrowLeft': 'previousEvent',
  'ArrowRight': 'nextEvent',
  'Shift ArrowLeft': 'previousAccess',
  'Shift ArrowRight': 'nextAccess',
  'p': 'previousThread',
  'n': 'nextThread',
  '[': 'previousClue',
  ']': 'nextClue',
  'f': 'failure',
  'Home': 'first',
  'End': 'last',
  '+': 'zoomIn',
  '=': 'zoomIn',
  '-': 'zoomOut',
};

const CARET_KEYS = ['ArrowLeft', 'ArrowRight', 'Home', 'End'];

/**
 * The scenario and its options, if the heading is a command, without the folders of a file.
 * @param {string} heading
 */
const subjectOf = (heading) =>
  heading.split(' — ')[0].replace(/^fjlab trace (.*\/)?/, '').replace(/\.json(?= |$)/, '');

class Page {
  /** @param {PageData} data */
  constructor(data) {
    if (data.heading) {
      document.title = findPart(document, '#heading', HTMLElement).textContent = data.heading;
    }
    this.firstSide = Math.max(0, data.runs.findIndex((run) => run.failure));
    this.side = this.firstSide;
    this.address = new Address(() => this.followLink());
    this.panels = data.runs.map((run) =>
      new Panel(run, subjectOf(data.heading), data.sources, (isJump) => this.noteMove(isJump)));
    this.panels.forEach((panel, side) => {
      findPart(document, '#runs', HTMLElement).append(panel.root);
      panel.root.addEventListener('focusin', () => this.choose(side));
      panel.part('.share').addEventListener('click', () => this.share(side));
    });
    addEventListener('keydown', (event) => this.press(event));
    this.followLink();
  }

  /** @param {number} side */
  choose(side) {
    if (this.panels[side]) this.side = side;
    this.panels.forEach((panel, each) => panel.root.classList.toggle('chosen', each === this.side));
  }

  // Such as #steps=412,97&side=1.
  link() {
    const steps = this.panels.map((panel) => panel.step).join(',');
    return new URL(`#steps=${steps}&side=${this.side + 1}`, location.href).href;
  }

  followLink() {
    this.forgetSharedLink();
    const wanted = new URLSearchParams(location.hash.slice(1));
    const steps = (wanted.get('steps') || '').split(',').map((text) => parseInt(text, 10));
    this.panels.forEach((panel, side) => panel.show(steps[side] || panel.firstStep));
    this.side = this.firstSide;
    this.choose(Number(wanted.get('side')) - 1);
    this.bringIntoView();
  }

  // In a narrow window, one panel is below the other.
  bringIntoView() {
    const root = this.panels[this.side].root;
    const {top, bottom} = root.getBoundingClientRect();
    if (top > innerHeight / 2 || bottom < innerHeight / 2) root.scrollIntoView();
  }

  /** @param {boolean} isJump */
  noteMove(isJump) {
    this.forgetSharedLink();
    this.address.record(this.link(), isJump);
  }

  forgetSharedLink() {
    for (const panel of this.panels) {
      panel.part('.shared').textContent = '';
      panel.part('.link').hidden = true;
    }
  }

  /** @param {number} side */
  async share(side) {
    this.choose(side);
    const field = findPart(this.panels[side].root, '.link', HTMLInputElement);
    const status = this.panels[side].part('.shared');
    field.value = this.link();
    field.hidden = false;
    try {
      await navigator.clipboard.writeText(field.value);
      status.textContent = 'Copied.';
    } catch {
      status.textContent = 'The browser refused. Copy it from here:';
      field.focus();
      field.select();
    }
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const isInField = event.target instanceof Element && event.target.matches('.link');
    if (isInField && CARET_KEYS.includes(event.key)) return;
    const action = (event.shiftKey && KEYS[`Shift ${event.key}`]) || KEYS[event.key];
    if (action) {
      event.preventDefault();
      this.panels[this.side].actions[action]();
    } else if (/^[1-9]$/.test(event.key) && Number(event.key) <= this.panels.length) {
      this.panels[Number(event.key) - 1].root.focus({preventScroll: true});
      this.bringIntoView();
    }
  }
}

new Page(JSON.parse(findPart(document, '#data', HTMLScriptElement).text));
