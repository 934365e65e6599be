// Runs in every page before its own scripts, to tell when they have finished building it.

(() => {
  const LONGEST_TIMER = 3000;
  const POLLING = 1500;
  // A timer set by a timer that was set by a timer is a clock or a poll, and never ends.
  const GENERATIONS = 2;
  const pending = new Set();
  const { setTimeout: schedule, setInterval: repeat, clearTimeout: cancel } = window;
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
  const clear = (/** @type {number} */ id) => {
    pending.delete(id);
    cancel(id);
  };
  Object.assign(window, {
    setTimeout: countedTimeout,
    // A poll that builds the page ends soon, and a clock never does.
    setInterval: (/** @type {any} */ handler, delay = 0, /** @type {any[]} */ ...rest) => {
      const id = repeat(handler, delay, ...rest);
      if (generation <= 1 && delay < POLLING) pending.add(id);
      schedule(() => pending.delete(id), POLLING);
      return id;
    },
    clearTimeout: clear,
    clearInterval: clear,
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
      const box = scroller();
      const step = Math.min(innerHeight, box.clientHeight) || innerHeight;
      if (box.scrollHeight <= step) return;
      const end = Math.min(box.scrollHeight * 3, 60 * step);
      for (let top = step; top < Math.min(end, box.scrollHeight); top += step) {
        box.scrollTo({ top, behavior: "instant" });
        await nextFrame();
      }
      box.scrollTo({ top: 0, behavior: "instant" });
      changed = performance.now();
    },

    /** Load the pictures that are still waiting for a script or a scroll. */
    async loadPictures() {
      const images = imagesIn(document);
      for (const image of images) {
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
      const arrivals = [document.fonts.ready, ...images.filter((image) => !image.complete).map(arrival)];
      await Promise.race([Promise.all(arrivals), new Promise((done) => schedule(done, 5000))]);
    },
  });

  /** @param {Document | ShadowRoot} root @returns {HTMLImageElement[]} Those of shadow trees and frames too. */
  function imagesIn(root) {
    return [...root.querySelectorAll("*")].flatMap((/** @type {any} */ element) => {
      const inner = element.shadowRoot ?? element.contentDocument;
      return inner?.querySelectorAll ? imagesIn(inner) : element.localName === "img" ? [element] : [];
    });
  }

  /** The page itself, or else the box in which it scrolls. */
  function scroller() {
    const page = document.scrollingElement ?? document.documentElement;
    const scrolls = (/** @type {Element} */ box) =>
      box.clientHeight > innerHeight / 3 &&
      box.scrollHeight > box.clientHeight + 100 &&
      /auto|scroll/.test(getComputedStyle(box).overflowY);
    if (page.scrollHeight > 1.2 * innerHeight) return page;
    return (
      [...document.querySelectorAll("body, body *")]
        .filter(scrolls)
        .sort((a, b) => b.clientWidth - a.clientWidth)[0] ?? page
    );
  }

  /** @param {HTMLImageElement} image */
  function arrival(image) {
    return new Promise((done) => {
      image.addEventListener("load", done);
      image.addEventListener("error", done);
    });
  }
})();
