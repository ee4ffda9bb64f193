// Where a model's files come from.

/**
 * @typedef {Uint8Array<ArrayBuffer>} Bytes
 * @typedef {(name: string) => Promise<Bytes>} Source
 * @typedef {{ get(url: string): Promise<Bytes | undefined>, put(url: string, bytes: Bytes): Promise<void> }} Store
 * @typedef {(name: string, loaded: number, total: number) => void} Progress The total is 0 if unknown.
 */

export const MODEL_URL = "https://huggingface.co/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main";

/** @type {(url: string, report: (loaded: number, total: number) => void) => Promise<Bytes>} */
async function download(url, report) {
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  const [reader, total] = [response.body.getReader(), Number(response.headers.get("content-length"))];
  const chunks = [];
  for (let loaded = 0, read = await reader.read(); !read.done; read = await reader.read()) {
    chunks.push(read.value);
    loaded += read.value.length;
    report(loaded, total);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/**
 * Downloads each file once. One that breaks off is not kept.
 * @type {(store: Store, progress: Progress, base?: string) => Source}
 */
export const fromHub =
  (store, progress, base = MODEL_URL) =>
  async (name) => {
    const url = `${base}/${name}`;
    const kept = await store.get(url);
    if (kept) return kept;
    const bytes = await download(url, (loaded, total) => progress(name, loaded, total)).catch((cause) => {
      throw new Error(`Could not download ${url}: ${cause.message}`, { cause });
    });
    await store.put(url, bytes).catch((error) => console.warn(`${name} could not be cached: ${error.message}`));
    return bytes;
  };

/** @type {(name: string, bytes: Bytes) => Record<string, any>} */
export function parseJson(name, bytes) {
  try {
    return { ...JSON.parse(new TextDecoder().decode(bytes)) };
  } catch (cause) {
    throw new Error(`${name} is truncated, or is not JSON in UTF-8: ${/** @type {Error} */ (cause).message}`, {
      cause,
    });
  }
}
