// A refused call changes nothing. But a caller who does not await it would take the old contents of its outputs for its
// results, so those count as spoiled until the caller has heard of the refusal.

import { liveContextOf } from "./contexts.js";

/**
 * The promise that such a call returns.
 * @param {any} error
 * @param {GPUDevice} device
 * @param {Iterable<number>} outputs The ids of the buffers that it would have written.
 * @returns {Promise<never>}
 */
export function refusal(error, device, outputs) {
  const message = `the array comes from a call that was refused, and not awaited: ${error?.message}`;
  const spoiled = [...outputs].flatMap((id) => liveContextOf(device)?.refuse(id, String(error?.code), message) ?? []);
  const forgive = (/** @type {boolean} */ isAwaited) => {
    for (const refused of spoiled.splice(0)) liveContextOf(device)?.forgive(refused, isAwaited);
  };
  const promise = Promise.reject(error);
  const then = (/** @type {any} */ onValue, /** @type {any} */ onError) => {
    // One who only catches the error goes on without waiting for it.
    queueMicrotask(() => forgive(Boolean(onValue)));
    return Promise.prototype.then.call(promise, onValue, onError);
  };
  // `await` reads a promise's state directly, unless it has another constructor. Then it calls `then` as anyone else does.
  // biome-ignore lint/suspicious/noThenProperty: it is a promise
  return Object.defineProperties(promise, { constructor: { value: undefined }, then: { value: then } });
}
