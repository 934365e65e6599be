/**
 * What the server puts in the editor's page.
 *
 * @typedef {{name: string, key: string, colour: string, definition: string, example: string}} Relation
 * @typedef {{parent_relations: Relation[], sibling_relations: Relation[]}} Schema
 * @typedef {[start: number, end: number, node: number]} Run A text node or picture, and its place in the stream.
 *
 * @typedef {import("./edits/blocks.js").WireBlock} WireBlock
 *
 * @typedef {object} Gold What an adjudicator is given.
 * @property {{name: string | null, blocks: WireBlock[]}[]} sides With no names, if they are hidden.
 * @property {import("./edits/sides.js").Cut[]} cuts
 * @property {WireBlock[]} start What the sides agree on, if the draft goes on from something else.
 * @property {"new" | "own" | "draft" | "gold" | "outdated" | "overtaken"} basis What the draft goes on from.
 * @property {{title: string, url: string} | null} before The page whose gold was just submitted.
 *
 * @typedef {object} Work
 * @property {{id: number, name: string, title: string, url: string}} page
 * @property {{name: string}} project
 * @property {{id: number, name: string, keys: Record<string, string>, is_new: boolean}} user
 * @property {string} key Names this installation, user and page in browser storage.
 * @property {string} csrf
 * @property {Record<"editor" | "tour" | "work" | "suggestions" | "revisions" | "skip" | "ahead" | "preferences"
 *   | "reopen" | "guideline" | "next" | "pages" | "session" | "sign_in", string> & {snapshot: string | null}} urls
 * @property {Schema} schema
 * @property {string} stream
 * @property {Run[]} runs
 * @property {number} width The width at which the snapshot was laid out.
 * @property {WireBlock[]} blocks
 * @property {number | null} revision
 * @property {boolean} submitted
 * @property {boolean} assisted Whether suggestions are on.
 * @property {string | null} [skipped] Why this person skipped the page.
 * @property {{how: "submitted" | "skipped", title: string, reopen: string} | null} [left] The page before.
 * @property {string | null} [returned] The lead's note, which may be empty, if the page was returned.
 * @property {number | null} [block] The one to select.
 * @property {Gold} [gold] Set if the work is the page's gold.
 * @property {boolean} [viewing] It is someone's submission, which cannot be edited.
 * @property {boolean} [practice] It is the tour's page, which has no revisions.
 */

import { element } from "./dom.js";

/** @returns {Work} */
export const readWork = () => JSON.parse(element("work").textContent);
