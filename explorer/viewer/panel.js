// One run: its summary, its controls and everything that depends on the current step.
'use strict';
/* global lastUpTo, clamp, element, findPart, reveal, signScrolling, watchScrolling */
/* global saveDrawing, Timeline, TaskTree, StepList, PoolView */
/* exported Panel */

const SOURCE_CONTEXT = 2;
const EVENT_CONTEXT = 6;

/** @type {Record<string, string>} */
const OPERATIONS = {
  ld: 'a plain load',
  st: 'a plain store',
  ldv: 'a volatile load',
  stv: 'a volatile store',
  str: 'an ordered (release) store',
  cas: 'a compare-and-set',
  xchg: 'an exchange',
  add: 'an atomic add',
};

class Panel {
  /**
   * @param {Run} run
   * @param {string} subject what the run is of
   * @param {Record<string, string>} sources
   * @param {(isJump: boolean) => void} onMove
   */
  constructor(run, subject, sources, onMove) {
    const template = findPart(document, '#panel', HTMLTemplateElement);
    this.root = findPart(document.importNode(template.content, true), '.panel', HTMLElement);
    this.run = run;
    this.subject = subject;
    this.onMove = onMove;
    this.sources = new Map(Object.entries(sources).map(([file, text]) => [file, text.split('\n')]));
    this.lanes = new Map(run.threads.map((lane) => [lane.number, lane]));
    this.births = run.threads.filter((lane) => lane.startEvent >= 0)
      .map((lane) => run.events[lane.startEvent]).sort((a, b) => a.step - b.step);
    this.clues = run.failure ? run.failure.clues : [];
    this.landmarks = [...run.failure ? [{title: 'failure', step: run.failure.step}] : [],
      ...run.landmarks];
    const opening = this.landmarks[0] ||
      run.events.find(({kind}) => kind === 'submit' || kind === 'fork') || run.events[0];
    this.firstStep = opening ? opening.step : 1;
    this.step = this.firstStep;

    /** @param {number} step */
    const goTo = (step) => this.goTo(step);
    this.pools = run.pools.filter((pool) => pool.title)
      .map((pool) => new PoolView(pool, this.lanes));
    this.part('.pools').append(...this.pools.map((pool) => pool.root));
    this.slider = findPart(this.root, '.slider', HTMLInputElement);
    this.timeline = new Timeline(this.part('.time'), run, goTo, (step) => this.stepTo(step));
    this.tree = new TaskTree(this.part('.more'), run, this.lanes, goTo);
    this.clueList = new StepList(this.part('.clues'), run, goTo);
    this.eventList = new StepList(this.part('.events'), run, goTo);
    this.actions = this.makeActions();
    this.showSummary();
    this.connectControls();
    watchScrolling(this.root);
  }

  /** @returns {Record<string, () => void>} */
  makeActions() {
    const run = this.run;
    return {
      previousEvent: () => this.goBackIn(run.events),
      nextEvent: () => this.goOnIn(run.events),
      previousThread: () => this.goBackIn(this.births),
      nextThread: () => this.goOnIn(this.births),
      previousClue: () => this.goBackIn(this.clues),
      nextClue: () => this.goOnIn(this.clues),
      previousAccess: () => this.stepTo(this.step - 1),
      nextAccess: () => this.stepTo(this.step + 1),
      first: () => this.goTo(1),
      last: () => this.goTo(run.steps),
      failure: () => this.goTo(run.failure ? run.failure.step : this.step),
      zoomIn: () => this.timeline.zoom(2),
      zoomOut: () => this.timeline.zoom(0.5),
      zoomTreeIn: () => this.tree.zoom(2),
      zoomTreeOut: () => this.tree.zoom(0.5),
      wholeTree: () => this.tree.showAll(),
      foldTree: () => this.tree.fold(),
      saveTimeline: () => saveDrawing([this.timeline.axis, this.timeline.drawing],
        [this.subject, run.title, 'threads'], document.querySelectorAll('header .legend li')),
      saveTree: () => saveDrawing([this.tree.drawing],
        [this.subject, run.title, 'tasks'], this.root.querySelectorAll('.runners li')),
    };
  }

  /** @param {string} selector */
  part(selector) { return findPart(this.root, selector, HTMLElement); }

  showSummary() {
    const run = this.run;
    this.root.ariaLabel = run.title;
    this.part('.title').textContent = run.title;
    this.part('.headline').textContent = run.headline;
    this.part('.outcome').textContent = run.outcome;
    this.part('.reasons').append(...run.reasons.map((reason) => element('li', '', reason)));
    if (run.failure) {
      this.part('.state').textContent = `At the end: ${run.failure.state.join(' ')}`;
      this.part('.state').hidden = run.failure.state.length === 0;
      this.clueList.fill(this.clues);
    } else {
      this.part('.failure').remove();
    }
    if (this.landmarks.length === 0) this.part('.landmarks').remove();
    for (const {title, step} of this.landmarks) {
      const button = element('button', '', title);
      button.title = `Go to step ${step}`;
      button.addEventListener('click', () => this.goTo(step));
      this.part('.landmarks').append(button);
    }
  }

  connectControls() {
    this.slider.max = String(this.run.steps);
    this.slider.addEventListener('input', () => this.stepTo(this.slider.valueAsNumber));
    for (const [name, action] of Object.entries(this.actions)) {
      const button = this.root.querySelector(`[data-action=${name}]`);
      if (button) button.addEventListener('click', action);
    }
  }

  /** @param {Told[]} events */
  goOnIn(events) {
    const next = events[lastUpTo(events, this.step, (event) => event.step) + 1];
    if (next) this.stepTo(next.step);
  }

  /** @param {Told[]} events */
  goBackIn(events) {
    const previous = events[lastUpTo(events, this.step - 1, (event) => event.step)];
    if (previous) this.stepTo(previous.step);
  }

  /** @type {(step: number, isJump?: boolean) => void} */
  goTo(step, isJump = true) {
    const before = this.step;
    this.show(step);
    if (this.step !== before) this.onMove(isJump);
  }

  /** @param {number} step */
  stepTo(step) { this.goTo(step, false); }

  /** @param {number} step */
  show(step) {
    this.step = clamp(step, 1, this.run.steps);
    const [thread, site, line, method, deed, java] = this.run.accesses[this.step - 1];
    const actor = /** @type {Lane} */ (this.lanes.get(thread)).name;
    this.slider.value = String(this.step);
    this.timeline.show(this.step);
    this.showAccess(`${actor} ${this.run.phrases[deed]}`, line);
    this.showSource(this.run.sites[site], this.run.phrases[method], this.run.phrases[java]);
    this.showStory();
    for (const pool of this.pools) pool.show(this.step, thread);
    this.tree.show(this.step);
    signScrolling(this.root);
  }

  /** @type {(sentence: string, line: string) => void} */
  showAccess(sentence, line) {
    const operation = OPERATIONS[line.split(' ')[1]];
    this.part('.access').replaceChildren(sentence,
      element('span', 'faint', operation ? ` (${operation})` : ''));
    this.part('.access').title = line;
  }

  /** @type {(site: Site, method: string, java: string) => void} */
  showSource([file, line, functionName], method, java) {
    const place = [file ? `${file}:${line}` : 'no source line'];
    if (functionName) place.push(`in ${functionName}`);
    if (method && method !== functionName) place.push(`part of ${method}`);
    if (java) place.push(`at ${java}`);
    this.part('.place').textContent = place.join(', ');
    const first = Math.max(1, line - SOURCE_CONTEXT);
    const lines = (this.sources.get(file) || []).slice(first - 1, line + SOURCE_CONTEXT);
    const box = this.part('.source');
    box.replaceChildren(...lines.map((code, offset) => element(
      first + offset === line ? 'mark' : 'span', '',
      `${String(first + offset).padStart(4)}  ${code}\n`)));
    if (lines.length === 0) box.append(element('span', 'faint', 'The page lacks this file.'));
    reveal(box, (box.querySelector('mark') || box).getBoundingClientRect());
  }

  showStory() {
    const {events, failure, steps} = this.run;
    const latest = lastUpTo(events, this.step, (event) => event.step);
    const nearby = events.slice(Math.max(0, latest - EVENT_CONTEXT), latest + EVENT_CONTEXT + 1);
    this.eventList.fill(nearby);
    this.eventList.mark(latest < 0 ? 0 : events[latest].step);
    const clue = this.clueList.mark(this.step);
    const isFailure = failure && failure.step === this.step;
    if (clue) reveal(this.part('.failure'), clue.getBoundingClientRect());

    const [told] = [this.clues, nearby]
      .map((items) => items.filter((item) => item.step === this.step).map((item) => item.text))
      .filter((texts) => texts.length > 0);
    const past = latest < 0 ? '' :
      `the last event was at step ${events[latest].step}: ${events[latest].text}`;
    this.part('.position').textContent =
      `Step ${this.step} of ${steps}${isFailure ? ', the failure' : ''}:`;
    this.part('.event').replaceChildren(told ? told.join('; ') : element('span', 'faint', past));
  }
}
