/** Saves that the server has not acknowledged, kept in browser storage through reloads and crashes. */

import { fromWire } from "../edits/blocks.js";
import { withBlocks } from "./api.js";

/** @import { Save } from "./queue.js" */
/** @typedef {{base: number | null, saves: Save[]}} Unsent */

/** `crypto.randomUUID` needs HTTPS, which a server on a lab's network may lack. */
export const randomToken = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");

/** Each tab writes under a name of its own, so that two tabs on one page never overwrite each other. */
export class Outbox {
  /** @param {string} key Names the installation, the user and the page. */
  constructor(key) {
    this.prefix = `webdp:unsent:${key}:`;
    this.name = `${this.prefix}${Date.now()}:${randomToken()}`;
  }

  /**
   * Take over what the latest tab on this page left. If it is still open, no harm is done: a save is
   * stored once, whoever sends it. What other tabs left comes up at the next visits.
   * @returns {Unsent | null}
   */
  adopt() {
    try {
      const names = Object.keys(localStorage).filter((name) => name.startsWith(this.prefix));
      const name = names.sort().at(-1);
      if (!name) return null;
      const unsent = JSON.parse(localStorage[name]);
      for (const save of unsent.saves) save.blocks = save.blocks.map(fromWire);
      // With no room for a copy, go on under the old name rather than leave a stale version behind.
      if (this.write(unsent)) localStorage.removeItem(name);
      else this.name = name;
      return unsent;
    } catch {
      return null;
    }
  }

  /** @param {Unsent} unsent @returns {boolean} False if storage is full or forbidden. */
  write({ base, saves }) {
    const list = saves.map(({ blocks, ...fields }) => withBlocks(fields, blocks));
    try {
      if (saves.length) localStorage.setItem(this.name, `{"base":${base},"saves":[${list}]}`);
      else localStorage.removeItem(this.name);
      return true;
    } catch {
      return false;
    }
  }
}
