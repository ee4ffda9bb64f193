// Reads files on the web in blocks, each of which is cached by itself. So memory stays small, and a download that broke off
// goes on where it was. Blocks that follow one another come from a single response.

import { failure } from "../errors.js";
import { BLOCK } from "./cache.js";
import { fileOfBlob, MAX_TEXT } from "./files.js";
import { fetchPatiently, isCompressed, sizeOf, startOf, statusText, versionOf } from "./responses.js";

/** @import { Bytes, ModelFile } from "./files.js" */

/**
 * @typedef {object} Remote
 * @property {string} url
 * @property {number} size
 * @property {string} [version] What tells this content from any other at the URL. Without it, nothing is cached.
 * @property {boolean} [isPinned] Whether the URL itself names that version.
 * @property {Record<string, string>} [headers]
 * @property {string} [ifForbidden] Advice, for when the server will not give it to us.
 */

/** The parts of a query with which the large stores of files sign a URL. They change each time, and the file does not. */
const SIGNATURE =
  /^(x-(amz|goog|oss)-.*|signature|sig|token|hmac|expires|exp|policy|key-pair-id|awsaccesskeyid|googleaccessid|s(e|t|p|pr|r|v|k.+))$/i;

/** @type {(url: string, fault: string, cause?: unknown) => Error} */
export const downloadFailure = (url, fault, cause) =>
  failure("DOWNLOAD_FAILED", `could not download ${url}: ${fault}`, cause);

/**
 * Where a block is in the cache.
 * @type {(remote: Remote, start: number) => string}
 */
function keyOf({ url, version, size }, start) {
  const key = new URL(url);
  for (const name of [...key.searchParams.keys()]) if (SIGNATURE.test(name)) key.searchParams.delete(name);
  key.searchParams.set("ferroblas", `${version} ${size} ${BLOCK} ${start}`);
  return key.href;
}

export class Downloads {
  /**
   * The open response. If it is `partial` it may end early, which is no fault as long as it got past `asked`.
   * @type {{ remote: Remote, reader: ReadableStreamDefaultReader<Bytes>, position: number, rest: Bytes, asked: number,
   *   partial: boolean } | undefined}
   */
  #stream;
  /** @type {{ remote: Remote, start: number, bytes: Bytes } | undefined} */
  #held;
  /** @type {Bytes | undefined} */
  #room;
  #cache;
  #signal;

  /**
   * @param {import("./cache.js").Store} cache
   * @param {AbortSignal} [signal]
   */
  constructor(cache, signal) {
    this.#cache = cache;
    this.#signal = signal;
  }

  /** @type {(url: string) => (cause: any) => never} */
  #broken = (url) => (cause) => {
    this.#signal?.throwIfAborted();
    const reason =
      cause.cause?.message ?? `${cause.message}. Is the network down, or does the server not allow this origin?`;
    throw downloadFailure(url, reason, cause);
  };

  /** @type {(url: string, start: number, headers?: Record<string, string>) => Promise<Response>} */
  #request(url, start, headers) {
    this.pause();
    // A browser's own cache would keep a second copy.
    /** @type {RequestInit} */
    const settings = { headers: { ...headers, range: `bytes=${start}-` }, signal: this.#signal, cache: "no-store" };
    return fetchPatiently(url, settings).catch(this.#broken(url));
  }

  /** @type {(remote: Remote, response: Response, start: number) => void} */
  #follow(remote, response, asked) {
    const [reader, position] = [(response.body ?? new Blob().stream()).getReader(), startOf(response, asked)];
    this.#stream = { remote, reader, position, rest: new Uint8Array(), asked, partial: response.status === 206 };
    if (position > asked)
      throw downloadFailure(remote.url, `the server sent it from byte ${position}, not from ${asked}`);
  }

  /** @type {(remote: Remote, start: number) => Promise<void>} */
  async #reconnect(remote, start) {
    const response = await this.#request(remote.url, start, remote.headers);
    this.#follow(remote, response, start);
    if (!response.ok) {
      const advice = remote.ifForbidden && [401, 403].includes(response.status) ? `. ${remote.ifForbidden}` : "";
      throw downloadFailure(remote.url, `the server ${statusText(response.status)}${advice}`);
    }
    // Compressed bytes can be read only from their beginning.
    if (isCompressed(response) && startOf(response, start) > 0) return this.#reconnect(remote, 0);
    const isSame = remote.isPinned || versionOf(response) === remote.version;
    if (!isSame || (sizeOf(response, start) ?? remote.size) !== remote.size)
      throw downloadFailure(remote.url, "the file has changed since it was opened, or the server sent another");
  }

  /** @type {(remote: Remote, start: number, into: Bytes) => Promise<void>} */
  async #receive(remote, start, into) {
    if (this.#stream?.remote !== remote || this.#stream.position !== start) await this.#reconnect(remote, start);
    for (let stream = this.#stream; stream && stream.position < start + into.length; stream = this.#stream) {
      if (stream.rest.length === 0) {
        const { value } = await stream.reader.read().catch(this.#broken(remote.url));
        if (!value && stream.partial && stream.position > stream.asked) {
          await this.#reconnect(remote, stream.position);
          continue;
        }
        if (!value) throw downloadFailure(remote.url, `it broke off after ${stream.position} of ${remote.size} bytes`);
        stream.rest = value;
      }
      const isEarly = stream.position < start;
      const part = stream.rest.subarray(0, start + (isEarly ? 0 : into.length) - stream.position);
      if (!isEarly) into.set(part, stream.position - start);
      [stream.position, stream.rest] = [stream.position + part.length, stream.rest.subarray(part.length)];
    }
  }

  /**
   * A block from the cache, if that has all of it.
   * @type {(remote: Remote, start: number, room: Bytes) => Promise<Bytes | undefined>}
   */
  async #kept(remote, start, room) {
    const bytes = remote.version === undefined ? undefined : await this.#cache.get(keyOf(remote, start), room);
    return bytes?.length === room.length ? bytes : undefined;
  }

  /** @type {(remote: Remote, start: number, bytes: Bytes) => Promise<void>} */
  async #keep(remote, start, bytes) {
    if (remote.version !== undefined) await this.#cache.put(keyOf(remote, start), bytes);
  }

  /** @type {(remote: Remote, start: number) => Promise<Bytes>} */
  async #block(remote, start) {
    if (this.#held?.remote === remote && this.#held.start === start) return this.#held.bytes;
    this.#held = undefined;
    this.#room ??= new Uint8Array(BLOCK);
    const room = this.#room.subarray(0, Math.min(BLOCK, remote.size - start));
    let bytes = await this.#kept(remote, start, room);
    if (!bytes) {
      bytes = room;
      await this.#receive(remote, start, bytes);
      await this.#keep(remote, start, bytes);
    }
    this.#held = { remote, start, bytes };
    return bytes;
  }

  /** @type {(remote: Remote) => ModelFile} */
  file(remote) {
    return {
      name: remote.url,
      size: remote.size,
      read: async (start, into) => {
        for (let done = 0; done < into.length; ) {
          const within = (start + done) % BLOCK;
          const block = await this.#block(remote, start + done - within);
          const part = block.subarray(within, within + into.length - done);
          into.set(part, done);
          done += part.length;
        }
      },
    };
  }

  /**
   * Asks a server for a file. Gives nothing if it is not there.
   * @param {string} url
   * @param {boolean} isOptional
   * @returns {Promise<ModelFile | undefined>}
   */
  async open(url, isOptional) {
    const response = await this.#request(url, 0);
    const size = response.status === 416 ? 0 : sizeOf(response, 0);
    const remote = { url, size: size ?? 0, version: versionOf(response) };
    this.#follow(remote, response, 0);
    // Buckets answer 403 for a missing file, and development servers send their front page.
    const isPage = response.ok && response.headers.get("content-type")?.startsWith("text/html");
    if (isOptional && (isPage || [403, 404].includes(response.status))) return undefined;
    if (response.status === 416) return this.file(remote);
    if (!response.ok) throw downloadFailure(url, `the server ${statusText(response.status)}`);
    if (size === undefined) return fileOfBlob(url, await this.#whole(url));
    // A page cannot see that another origin has compressed a file, so a small one is read to its end, whatever its stated size.
    if (size > BLOCK || (await this.#kept(remote, 0, new Uint8Array(size)))) return this.file(remote);
    const blob = await this.#whole(url);
    if (blob.size === size) await this.#keep(remote, 0, new Uint8Array(await blob.arrayBuffer()));
    return blob.size < size ? this.file(remote) : fileOfBlob(url, blob);
  }

  /** The open response, held in memory. */
  async #whole(/** @type {string} */ url) {
    const parts = [];
    for (let size = 0; size <= MAX_TEXT; ) {
      const part = (await this.#stream?.reader.read().catch(this.#broken(url)))?.value;
      if (!part) {
        this.pause();
        return new Blob(parts);
      }
      size += part.length;
      parts.push(part);
    }
    throw downloadFailure(url, "the server must send it uncompressed and with a Content-Length, since it is large");
  }

  /** Ends the open response, which would otherwise keep Node running. */
  pause() {
    this.#stream?.reader.cancel().catch(() => {});
    this.#stream = undefined;
  }
}
