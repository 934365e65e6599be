// Runs in every page before its own scripts, to tell when they have finished building it.

(() => {
  const LONGEST_TIMER = 3000;
  // A timer set by a timer that was set by a timer is a clock or a poll, and never ends.
  const GENERATIONS = 2;
  const pending = new Set();
  const { setTimeout: schedule, clearTimeout: cancel } = window;
  let generation = 0;
  let changed = performance.now();

  /** @type {(handler: any, delay?: number, ...rest: any[]) => number} */
  const countedTimeout = (handler, delay = 0, ...rest) => {
    const mine = generation + 1;
    const id = schedule(() => {
      pending.delete(id);
      generation = mine;
      try {
        (typeof handler === "function" ? handler : new Function(handler)).apply(window, rest);
      } finally {
        generation = 0;
      }
    }, delay);
    if (mine <= GENERATIONS && delay <= LONGEST_TIMER) pending.add(id);
    return id;
  };
  Object.assign(window, {
    setTimeout: countedTimeout,
    clearTimeout: (/** @type {number} */ id) => {
      pending.delete(id);
      cancel(id);
    },
    open: () => null,
    print: () => {},
  });

  // Only new elements and long texts count as change, so that a ticking clock does not.
  new MutationObserver((records) => {
    const grew = records.some(({ addedNodes }) =>
      [...addedNodes].some((node) => node instanceof Element || (node.nodeValue ?? "").length > 40),
    );
    if (grew) changed = performance.now();
  }).observe(document, { childList: true, subtree: true });

  // A saved page that sends the reader elsewhere would leave nothing to capture.
  if (location.hostname === "saved.invalid") {
    Reflect.get(window, "navigation")?.addEventListener("navigate", (/** @type {any} */ event) => {
      if (!event.destination.sameDocument) event.preventDefault();
    });
  }

  const nextFrame = () => new Promise((done) => requestAnimationFrame(() => schedule(done)));

  Reflect.set(window, "webdpWatch", {
    /** Whether the page has stopped changing. */
    isQuiet: () =>
      !document.querySelector("meta[http-equiv=refresh i][content^='0']") &&
      pending.size === 0 &&
      performance.now() - changed > 250,

    /** Show each screenful to the page's scripts, so that they load what they were saving for later. */
    async scroll() {
      if (document.documentElement.scrollHeight <= innerHeight) return;
      const end = Math.min(document.documentElement.scrollHeight * 3, 60 * innerHeight);
      for (let top = innerHeight; top < Math.min(end, document.documentElement.scrollHeight); ) {
        scrollTo({ top, behavior: "instant" });
        await nextFrame();
        top += innerHeight;
      }
      scrollTo({ top: 0, behavior: "instant" });
      changed = performance.now();
    },

    /** Load the pictures that are still waiting for a script or a scroll. */
    async loadPictures() {
      for (const image of document.images) {
        const { src, original, lazySrc, actualsrc, srcset } = image.dataset;
        const deferred = src ?? original ?? lazySrc ?? actualsrc;
        const shown = image.getAttribute("src") ?? "";
        const isStandIn = !shown || (shown.startsWith("data:") && shown.length < 2000);
        if (isStandIn || (image.complete && image.naturalWidth <= 1)) {
          if (srcset) image.srcset = srcset;
          if (deferred) image.src = deferred;
        }
        image.loading = "eager";
      }
      const arrivals = [
        document.fonts.ready,
        ...[...document.images].filter((image) => !image.complete).map(arrival),
      ];
      await Promise.race([Promise.all(arrivals), new Promise((done) => schedule(done, 5000))]);
    },
  });

  /** @param {HTMLImageElement} image */
  function arrival(image) {
    return new Promise((done) => {
      image.addEventListener("load", done);
      image.addEventListener("error", done);
    });
  }
})();
