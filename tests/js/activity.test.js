import assert from "node:assert/strict";
import { test } from "node:test";
import { Activity } from "../../static/editor/activity.js";

test("time counts while the tab is in view, up to a minute after the last input", () => {
  const activity = new Activity(0);
  assert.equal(activity.take(2500), 2);
  assert.equal(activity.take(3000), 1, "parts of a second carry over");
  activity.input(600_000);
  assert.equal(activity.take(600_000), 57);
  activity.show(false, 605_000);
  activity.show(true, 640_000);
  assert.equal(activity.take(641_000), 6);
});
