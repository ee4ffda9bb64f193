// The two ways that a demo runs its work. Each shows the text that the work returns, or its failure, in the status line.

import { enable } from "./dom.js";

/**
 * Names what a failed download was of, since the browser says only "Failed to fetch".
 * @type {<T>(what: string, download: Promise<T>) => Promise<T>}
 */
export const downloaded = (what, download) =>
  download.catch((error) => {
    throw new Error(`Could not download ${what}. Check your connection, and try again. (${error.message})`);
  });

/**
 * For a control that changes faster than the GPU answers. One run is under way at a time, and all that is asked for
 * meanwhile becomes one more run. So `action` must read its controls as it starts, and change the page only as it ends.
 * @type {(status: HTMLElement, action: () => Promise<string>) => () => Promise<void>}
 */
export function latest(status, action) {
  let [isRunning, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      // Quick work goes unannounced, or the line would flicker.
      const slow = setTimeout(() => status.replaceChildren("Working…"), 200);
      const text = await action().catch((error) => error.message);
      clearTimeout(slow);
      // A screen reader would say the same text again.
      if (status.textContent !== text) status.textContent = text;
    }
    isRunning = false;
  };
}

/** @typedef {(signal: AbortSignal, say: (progress: string) => void) => Promise<string>} Action */

/**
 * For long work, which the button named `stop` ends. The `starters` are off meanwhile. New work stops the old, and waits for it.
 * @type {(page: import("./dom.js").Page, starters: Element[]) => (action: Action) => Promise<void>}
 */
export function stoppable({ fields: { stop }, status, leaving }, starters) {
  let [current, queue] = [new AbortController(), Promise.resolve()];
  enable(false, stop);
  leaving.addEventListener("abort", () => current.abort());
  stop.onclick = () => {
    status.textContent = "Stopping…";
    enable(false, stop);
    current.abort();
  };
  return (action) => {
    current.abort();
    current = new AbortController();
    const { signal } = current;
    enable(false, ...starters);
    enable(true, stop);
    const say = (/** @type {string} */ progress) => void (signal.aborted || status.replaceChildren(progress));
    queue = queue.then(async () => {
      const ending = signal.aborted
        ? "Stopped."
        : await action(signal, say).catch((error) => (signal.aborted ? "Stopped." : error.message));
      if (signal !== current.signal) return;
      status.textContent = ending;
      enable(true, ...starters);
      enable(false, stop);
    });
    return queue;
  };
}

/**
 * Hands each of a worker's messages to `receive`, until that returns the text to end with. Stopping ends the worker at once.
 * @type {(worker: Worker, signal: AbortSignal, receive: (message: any) => string | undefined) => Promise<string>}
 */
export function listenTo(worker, signal, receive) {
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", reject);
    worker.onerror = ({ message }) =>
      reject(new Error(message ?? "Could not download this page's worker. Check your connection, and try again."));
    worker.onmessage = ({ data }) => {
      const ending = signal.aborted ? undefined : receive(data);
      if (ending) resolve(ending);
    };
  }).finally(() => worker.terminate());
}
