/**
 * Unlimited undo and redo, as two stacks of whole states. States share their unchanged blocks, and
 * whatever follows an edit without being recorded, such as a re-parse, is undone with it.
 * @template State
 */
export class History {
  /** @type {State[]} */
  past = [];
  /** @type {State[]} */
  future = [];

  /** @param {State} state As it is before an edit. */
  record(state) {
    this.past.push(state);
    this.future = [];
  }

  /** @param {State} present */
  undo(present) {
    if (this.past.length) this.future.push(present);
    return this.past.pop() ?? present;
  }

  /** @param {State} present */
  redo(present) {
    if (this.future.length) this.past.push(present);
    return this.future.pop() ?? present;
  }
}
