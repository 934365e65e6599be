/** Autosave: every version goes to browser storage, and stays there until the server has it. */

import { Refusal } from "./api.js";
import { randomToken } from "./outbox.js";

/** @import { Block } from "../edits/blocks.js" */
/** @import { Api } from "./api.js" */
/** @import { Outbox } from "./outbox.js" */

/**
 * @typedef {object} Save
 * @property {string} token Lets the server store a repeated save once.
 * @property {Block[]} blocks
 * @property {boolean} submit
 * @property {number} [seconds] Active time that no other save carries.
 * @property {boolean} sent It may have been stored, so it must be repeated as it is to learn its revision.
 *
 * @typedef {"saved" | "saving" | "offline" | "signed-out" | "conflict" | "refused"} State
 */

/** Edits within this many milliseconds become one revision. */
const GATHER = 400;
const RETRY = 2000;
/** The most seconds that the server takes with one save. */
const A_DAY = 86_400;
/** Writing a long page to storage takes a frame or so, which the edit should not wait for. */
const AFTER_PAINT = 40;

export class SaveQueue {
  /** @type {State} */
  state = "saved";
  /** @type {Refusal | null} */
  refusal = null;
  /** Whether browser storage holds what the server does not. */
  stored = true;
  onChange = () => {};
  #timer = 0;
  #storeTimer = 0;
  /** @type {Promise<void> | null} */
  #sending = null;

  /** @param {Api} api @param {Outbox} outbox @param {{revision: number | null, submitted: boolean}} opened */
  constructor(api, outbox, { revision, submitted }) {
    const { base, saves } = outbox.adopt() ?? { base: revision, saves: [] };
    this.api = api;
    this.outbox = outbox;
    this.base = base;
    /** At most two: one that has been sent, and the latest version. */
    this.saves = saves;
    this.submitted = submitted;
    if (!saves.length) return;
    // Storage is not told when a save goes out, so the first may have.
    saves[0].sent = true;
    this.state = "saving";
  }

  /** @param {Block[]} blocks @param {number} active Seconds since the version before. @param {boolean} [submit] */
  add(blocks, active, submit = false) {
    const replaced = this.saves.find(({ sent }) => !sent);
    const seconds = Math.min(A_DAY, active + (replaced?.seconds ?? 0));
    const save = { token: randomToken(), blocks, submit, seconds, sent: false };
    this.saves = [...this.saves.filter(({ sent }) => sent), save];
    if (this.state === "saved" || this.state === "refused") this.state = "saving";
    this.onChange();
    this.#storeTimer ||= setTimeout(() => this.#enter(this.state), AFTER_PAINT);
    this.#timer ||= setTimeout(() => this.flush(), GATHER);
  }

  /** Send now. Resolves when all is saved or something stands in the way, which `state` then names. */
  flush() {
    if (this.#storeTimer) this.#enter(this.state);
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#sending ??= this.#drain().finally(() => {
      this.#sending = null;
    });
    return this.#sending;
  }

  /** End a conflict by saving this tab's version on top of the newer one. */
  keepMine() {
    this.base = this.refusal?.revision ?? this.base;
    this.saves = this.saves.map((save) => ({ ...save, token: randomToken(), sent: false }));
    this.#enter("saving");
    return this.flush();
  }

  /** End a conflict by going on from the server's version. @param {{revision: number | null, submitted: boolean}} latest */
  startFrom({ revision, submitted }) {
    Object.assign(this, { base: revision, submitted, saves: [] });
    this.#enter("saved");
  }

  async #drain() {
    while (this.saves.length && this.state !== "conflict" && this.state !== "refused") {
      const [save] = this.saves;
      save.sent = true;
      try {
        this.base = await this.api.save(this.base, save);
        this.submitted = save.submit;
        this.saves.shift();
        this.#enter(this.saves.length ? "saving" : "saved");
        if (this.#timer) return;
      } catch (error) {
        if (!this.#recover(save, error)) return;
      }
    }
  }

  /** @param {Save} save @param {unknown} error @returns {boolean} Whether to go on with the next save. */
  #recover(save, error) {
    const refusal = error instanceof Refusal ? error : null;
    this.refusal = refusal;
    if (!refusal || refusal.status >= 500 || [401, 408, 429].includes(refusal.status)) {
      this.#enter(refusal?.status === 401 ? "signed-out" : "offline");
      this.#timer ||= setTimeout(() => this.flush(), RETRY);
      return false;
    }
    // A later version supersedes this one. In a conflict it is refused too, and so reaches the history.
    if (this.saves.length > 1) {
      this.saves.shift();
      this.#enter(this.state);
      return true;
    }
    Object.assign(save, { sent: false, token: randomToken() });
    // In a conflict the server has kept the save, and counted its time.
    if (refusal.status === 409) save.seconds = 0;
    else save.submit = false;
    this.#enter(refusal.status === 409 ? "conflict" : "refused");
    return false;
  }

  /** @param {State} state */
  #enter(state) {
    clearTimeout(this.#storeTimer);
    this.#storeTimer = 0;
    this.state = state;
    this.stored = this.outbox.write({ base: this.base, saves: this.saves });
    this.onChange();
  }
}
