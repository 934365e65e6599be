/**
 * What the server puts in the editor's page.
 *
 * @typedef {{name: string, key: string, colour: string, definition: string, example: string}} Relation
 * @typedef {{parent_relations: Relation[], sibling_relations: Relation[]}} Schema
 * @typedef {[start: number, end: number, node: number]} Run A text node or picture, and its place in the stream.
 *
 * @typedef {object} Work
 * @property {{id: number, name: string, title: string, url: string}} page
 * @property {{name: string}} project
 * @property {{id: number, name: string, keys: Record<string, string>, is_new: boolean}} user
 * @property {string} key Names this installation, user and page in browser storage.
 * @property {string} csrf
 * @property {Record<"editor" | "tour" | "work" | "suggestions" | "revisions" | "skip" | "ahead" | "preferences"
 *   | "reopen" | "next" | "pages" | "session" | "sign_in", string> & {snapshot: string | null}} urls
 * @property {Schema} schema
 * @property {string} stream
 * @property {Run[]} runs
 * @property {number} width The width at which the snapshot was laid out.
 * @property {import("./edits/blocks.js").WireBlock[]} blocks
 * @property {number | null} revision
 * @property {boolean} submitted
 * @property {boolean} assisted Whether suggestions are on.
 * @property {string | null} [skipped] Why this person skipped the page.
 * @property {{how: "submitted" | "skipped", title: string, reopen: string} | null} [left] The page before.
 * @property {boolean} [practice] It is the tour's page, which has no revisions.
 */

import { element } from "./dom.js";

/** @returns {Work} */
export const readWork = () => JSON.parse(element("work").textContent);
