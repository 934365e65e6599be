/** How long someone has been at work: with the tab in view, and not long after a key, a click or a scroll. */

/** Reading may take this many milliseconds before it counts as being away. */
const IDLE = 60_000;

export class Activity {
  #counted = 0;
  #visible = true;

  /** @param {number} now In milliseconds, as are all times. Opening the page counts as input. */
  constructor(now) {
    this.upTo = now;
    this.lastInput = now;
  }

  /** @param {number} now */
  input(now) {
    this.#count(now);
    this.lastInput = now;
  }

  /** @param {boolean} visible @param {number} now */
  show(visible, now) {
    this.input(now);
    this.#visible = visible;
  }

  /** The whole seconds since they were last taken. @param {number} now */
  take(now) {
    this.#count(now);
    const seconds = Math.floor(this.#counted / 1000);
    this.#counted -= seconds * 1000;
    return seconds;
  }

  /** @param {number} now */
  #count(now) {
    if (this.#visible) this.#counted += Math.max(0, Math.min(now, this.lastInput + IDLE) - this.upTo);
    this.upTo = now;
  }
}

/** @returns {() => number} Takes this tab's active seconds. */
export function watchActivity() {
  const activity = new Activity(performance.now());
  const show = () => activity.show(!document.hidden, performance.now());
  for (const type of ["keydown", "pointerdown", "pointermove", "wheel"]) {
    addEventListener(type, () => activity.input(performance.now()), { capture: true, passive: true });
  }
  document.addEventListener("visibilitychange", show);
  show();
  return () => activity.take(performance.now());
}
