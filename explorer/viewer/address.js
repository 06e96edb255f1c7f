// The browser's history. A jump gets an entry, and so does a whole series of small moves.
'use strict';
/* exported Address */

// Browsers refuse to rewrite the address as fast as a slider moves.
const ADDRESS_DELAY_MS = 150;

class Address {
  /** @param {() => void} onChange called when the reader goes back, or types another address */
  constructor(onChange) {
    this.isInSeries = false;
    this.unwritten = '';
    this.timer = 0;
    addEventListener('popstate', () => {
      this.isInSeries = false;
      this.unwritten = '';
      onChange();
    });
  }

  /** @type {(link: string, isJump: boolean) => void} */
  record(link, isJump) {
    if (this.isInSeries && !isJump) {
      this.unwritten = link;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.write(), ADDRESS_DELAY_MS);
    } else {
      this.write();
      history.pushState(null, '', link);
    }
    this.isInSeries = !isJump;
  }

  write() {
    if (this.unwritten) history.replaceState(null, '', this.unwritten);
    this.unwritten = '';
  }
}
