/** The editor's calls to the server. */

import { fromWire } from "../edits/blocks.js";

/** @import { Block, WireBlock } from "../edits/blocks.js" */
/** @import { Work } from "../work.js" */
/** @import { Save } from "./queue.js" */

/** @typedef {{number: number, saved_at: string} & Record<"is_stale" | "is_current" | "is_submitted", boolean>} Revision */

const TIMEOUT = 30_000;
/** Browsers let a request outlive its page only up to 64 kB. */
const KEEPALIVE_LIMIT = 60_000;

/** Counting bytes takes a copy, which a long text is spared. @param {string} [body] */
const canOutlivePage = (body = "") =>
  body.length < KEEPALIVE_LIMIT && new Blob([body]).size < KEEPALIVE_LIMIT;

/** The server answered, and said no. */
export class Refusal extends Error {
  /** @param {number} status @param {{message?: string, block?: number, revision?: number}} [error] */
  constructor(status, { message, block, revision } = {}) {
    super(message);
    this.status = status;
    this.block = block;
    this.revision = revision;
  }
}

/** @type {WeakMap<Block, string>} */
const written = new WeakMap();

/**
 * An object and its `blocks` as JSON. Blocks omit their defaults, and only new ones are written anew.
 * @param {object} fields @param {Block[]} blocks
 */
export function withBlocks(fields, blocks) {
  const write = (/** @type {Block} */ block) => {
    const origins = Object.entries(block.origins).filter(([, origin]) => origin !== "unreviewed");
    const values = Object.entries(block).filter(([, value]) => value || value === 0);
    const json = JSON.stringify({ ...Object.fromEntries(values), origins: Object.fromEntries(origins) });
    written.set(block, json);
    return json;
  };
  const list = blocks.map((block) => written.get(block) ?? write(block)).join(",");
  return `${JSON.stringify({ ...fields, blocks: [] }).slice(0, -"]}".length)}${list}]}`;
}

export class Api {
  /** Whether someone else may have signed in since the last call that worked. */
  #doubtful = false;
  onPreferences = () => {};

  /** @param {Work} work */
  constructor({ urls, user, csrf }) {
    this.urls = urls;
    this.user = user;
    this.csrf = csrf;
  }

  /** @param {number | null} base @param {Save} save @returns {Promise<number>} The new revision. */
  async save(base, { token, submit, seconds, blocks }) {
    const body = withBlocks({ base, token, submit, seconds }, blocks);
    return (await this.#call("PUT", this.urls.work, body)).revision;
  }

  /** @returns {Promise<{blocks: WireBlock[], revision: number | null, submitted: boolean, assisted: boolean}>} */
  latest() {
    return this.#call("GET", this.urls.work);
  }

  /** @param {Block[]} blocks @returns {Promise<Block[]>} */
  async suggestions(blocks) {
    const answer = await this.#call("POST", this.urls.suggestions, withBlocks({}, blocks));
    return answer.blocks.map(fromWire);
  }

  /** @returns {Promise<Revision[]>} The latest first. */
  async revisions() {
    return (await this.#call("GET", this.urls.revisions)).revisions;
  }

  /** @param {number} number @returns {Promise<Block[]>} */
  async revision(number) {
    return (await this.#call("GET", `${this.urls.revisions}/${number}`)).blocks.map(fromWire);
  }

  /** @param {string} reason */
  skip(reason) {
    return this.#call("PUT", this.urls.skip, JSON.stringify({ reason }));
  }

  /** @returns {Promise<{editor: string | null, snapshot: string | null}>} The next page's addresses. */
  ahead() {
    return this.#call("GET", this.urls.ahead);
  }

  /** @param {{keys?: Record<string, string>, is_new?: boolean}} change */
  async prefer(change) {
    await this.#call("PATCH", this.urls.preferences, JSON.stringify(change));
    this.onPreferences();
  }

  /** @param {string} method @param {string} url @param {string} [body] @returns {Promise<any>} */
  async #call(method, url, body) {
    const renewing = this.#doubtful;
    if (renewing) await this.#renew();
    try {
      return await this.#fetch(method, url, body);
    } catch (error) {
      if (!(error instanceof Refusal) || ![400, 401].includes(error.status)) throw error;
      this.#doubtful = true;
      if (renewing) throw error;
      return this.#call(method, url, body);
    }
  }

  /** Get a fresh CSRF token, unless it would file this person's work under another's name. */
  async #renew() {
    const { user, csrf } = await this.#fetch("GET", this.urls.session);
    if (user?.id !== this.user.id) throw new Refusal(401);
    this.csrf = csrf;
    this.#doubtful = false;
  }

  /** @param {string} method @param {string} url @param {string} [body] */
  async #fetch(method, url, body) {
    const response = await fetch(url, {
      method,
      body,
      headers: { Accept: "application/json", "Content-Type": "application/json", "X-CSRFToken": this.csrf },
      cache: "no-store",
      keepalive: method === "PUT" && canOutlivePage(body),
      signal: AbortSignal.timeout(TIMEOUT),
    });
    if (response.ok) return response.json();
    throw new Refusal(response.status, (await response.json().catch(() => ({}))).error);
  }
}
