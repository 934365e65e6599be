/** Fetches the next page into the browser's cache, so that submitting opens it with no wait. */

import { h } from "../dom.js";

/** @import { Api } from "./api.js" */

/** The page that is being opened goes first, by this many milliseconds. */
const HEAD_START = 1000;

export class Ahead {
  /** @type {string | null} Where the next page lies in the cache. */
  url = null;
  #timer = 0;

  /** @param {Api} api */
  constructor(api) {
    this.api = api;
    this.renew();
  }

  /** Fetch it again, as the copy holds the person's preferences. */
  renew() {
    this.url = null;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fetch().catch(() => {}), HEAD_START);
  }

  async #fetch() {
    const timer = this.#timer;
    const { editor, snapshot } = await this.api.ahead();
    if (!editor) return;
    const response = await fetch(editor, { priority: "low", redirect: "error" });
    await response.arrayBuffer();
    if (response.ok && timer === this.#timer) this.url = editor;
    if (!snapshot) return;
    // Browsers cache a frame's document apart from what scripts fetch, and a frame brings its pictures too.
    const frame = h("iframe", { hidden: true, onload: () => frame.remove() });
    frame.sandbox.add("allow-same-origin");
    frame.src = snapshot;
    document.body.append(frame);
  }
}
