// Fetches the digits that scripts/site-pages.js packed.

import { PIXELS } from "../../../examples/digits/network.js";
import { downloaded } from "../work.js";

const [TRAINING, TESTING] = [8000, 2000];

/** @param {AbortSignal} signal */
async function fetchBytes(signal) {
  const response = await fetch(`${import.meta.env.BASE_URL}digits.bin`, { signal });
  if (!response.ok) throw new Error(`The server answered ${response.status}`);
  return new Uint8Array(await new Response(response.body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

/** @param {AbortSignal} signal */
export async function fetchDigits(signal) {
  const bytes = await downloaded("the digits", fetchBytes(signal));
  /** @type {(start: number, count: number) => import("../../../examples/digits/data.js").Digits} */
  const digitsAt = (start, count) => ({
    images: new Float32Array(bytes.subarray(start, start + count * PIXELS)).map((byte) => byte / 255),
    labels: new Uint32Array(bytes.subarray(start + count * PIXELS, start + count * (PIXELS + 1))),
  });
  return { training: digitsAt(0, TRAINING), testing: digitsAt(TRAINING * (PIXELS + 1), TESTING) };
}
