// Weights from a server of files, and from the hub.

import assert from "node:assert";
import { readdirSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { init } from "ferroblas";
import { openWeights } from "ferroblas/weights";
import { holds, rejects } from "../support/expect.js";
import { folderWith } from "../support/folders.js";
import { startHub } from "../support/hub.js";
import { safetensors } from "../support/model-files.js";

const MiB = 2 ** 20;
const [FIRST, SECOND] = ["1", "2"].map((digit) => digit.repeat(40));
/** Three tensors of 3.6 MB, which straddle the blocks of a download. */
const values = (commit, name) => Uint32Array.from({ length: 900_001 }, (_, at) => at * commit[0] + name.charCodeAt(0));
const filesOf = (commit) => ({
  "model.safetensors": safetensors([..."abc"].map((name) => [name, "U32", [900_001], values(commit, name)])),
  "sub folder/config.json": Buffer.from(JSON.stringify({ commit })),
});
const COMMITS = { [FIRST]: filesOf(FIRST), [SECOND]: filesOf(SECOND) };

async function start(t, settings) {
  const [hub, cache] = [await startHub(t, { commits: COMMITS, main: FIRST, ...settings }), folderWith(t)];
  const open = async (source, options) =>
    openWeights(await init(), source.startsWith("/") ? hub.url + source : source, {
      cache,
      hubUrl: hub.url,
      ...options,
    });
  const downloads = () => hub.requests.splice(0).filter(({ url }) => url.endsWith(".safetensors"));
  return { hub, cache, open, downloads };
}

async function check(weights, commit, names = "abc") {
  for (const [name, array] of await weights.load([...names])) await holds(array, values(commit, name));
  assert.deepStrictEqual(await weights.json("sub folder/config.json"), { commit });
}

for (const settings of [
  {},
  { ignoresRanges: true },
  { frontPage: true, hasNoVersions: true },
  { ignoresRanges: true, hasNoLengths: true },
  { storesGzip: true },
  { roundsRangesTo: 1_000_003 },
  { longestRange: 3_000_001 },
  { roundsRangesTo: 1009, longestRange: 999_983 },
]) {
  test(`a URL of a file or a folder loads in any order, from a server with ${JSON.stringify(settings)}`, async (t) => {
    const { open } = await start(t, settings);
    const weights = await open("/files/model.safetensors?signature=1", { cache: false });
    for (const names of ["c", "a", "bc"]) await check(weights, FIRST, names);
    assert.strictEqual(await weights.has("missing.json"), false);
    await check(await open("/files/"), FIRST);
  });
}

test("the blocks of a download share a response, and it is kept, and is not used once the file has changed", async (t) => {
  const { hub, open, downloads } = await start(t);
  await check(await open("/files/model.safetensors"), FIRST);
  assert.deepStrictEqual(
    downloads().map(({ range }) => range),
    ["bytes=0-", `bytes=${4 * MiB}-`],
  );
  // Now only the question whether it has changed is answered.
  hub.breaksAfter = 1000;
  await check(await open("/files/model.safetensors"), FIRST);
  Object.assign(hub, { breaksAfter: undefined, main: SECOND });
  const early = await open("/files/model.safetensors", { cache: false });
  await check(await open("/files/model.safetensors"), SECOND);
  hub.main = FIRST;
  await rejects(early.load(), "the file has changed since it was opened", "DOWNLOAD_FAILED");
});

test("a download that breaks off goes on where it was, and a cut block in the cache is fetched again", async (t) => {
  const { hub, cache, open, downloads } = await start(t);
  const weights = await open("hf://owner/name");
  hub.breaksAfter = 5 * MiB;
  await rejects(
    weights.load(),
    `could not download ${hub.url}/owner/name/resolve/${FIRST}/model.safetensors`,
    "DOWNLOAD_FAILED",
  );
  downloads();
  await check(weights, FIRST);
  assert.deepStrictEqual(
    downloads().map(({ range }) => range),
    [`bytes=${8 * MiB}-`],
  );
  hub.breaksAfter = undefined;
  for (const name of readdirSync(cache)) truncateSync(join(cache, name), 9);
  await check(await open("hf://owner/name"), FIRST);
});

test("all files of the hub come from one commit, which serves again without a network", async (t) => {
  const { hub, open, downloads } = await start(t);
  const first = await open("hf://owner/name");
  hub.main = SECOND;
  await check(first, FIRST);
  const second = await open("hf://owner/name/model.safetensors");
  await check(second, SECOND);
  assert.deepStrictEqual([first.revision, second.revision], [FIRST, SECOND]);
  downloads();
  await check(await open(`hf://owner/name@${FIRST}`), FIRST);
  assert.deepStrictEqual(hub.requests, []);
  hub.stop();
  await check(await open("hf://owner/name"), SECOND);
  await rejects(open("hf://owner/other"), `${hub.url} is out of reach`, "DOWNLOAD_FAILED");
  await rejects(open("/files/model.safetensors"), "could not download http", "DOWNLOAD_FAILED");
});

test("what a server refuses is named, and a token opens a private model", async (t) => {
  const { hub, open } = await start(t);
  await rejects(open("/files/none.gguf"), "none.gguf: the server answered 404", "DOWNLOAD_FAILED");
  await rejects(open("/files/none/"), "has no model.safetensors or model.safetensors.index.json", "BAD_FILE");
  await rejects(open("hf://owner/name@v9"), "the hub answered 404. Check the name and the revision");
  await rejects(open("hf://owner/name", { file: "q.gguf" }), "hf://owner/name has no q.gguf");
  Object.assign(hub, { frontPage: true });
  await rejects(open("/files/none.gguf"), "none.gguf is a web page");
  hub.token = "hf_secret";
  await rejects(open("hf://owner/name"), "needs an accessToken");
  await check(await open("hf://owner/name", { accessToken: hub.token }), FIRST);
});

test("a gated model says what its download needs, and a mirror's token is sent whatever its form", async (t) => {
  const { hub, open } = await start(t, { token: "of-a-mirror", isListingOpen: true });
  await rejects(open("hf://owner/name"), "answered 401. A gated model needs its licence accepted", "DOWNLOAD_FAILED");
  hub.isListingOpen = false;
  await check(await open("hf://owner/name", { accessToken: hub.token }), FIRST);
});

test("a busy server is asked again after the wait that it names, but not for ever", async (t) => {
  const { hub, open } = await start(t, { retryAfter: "0.2" });
  for (const source of ["hf://owner/name", "/files/model.safetensors"]) {
    const begun = performance.now();
    hub.busy = [429, 503];
    const weights = await open(source, { cache: false });
    assert.ok(performance.now() - begun >= 390);
    hub.busy = [503];
    await check(weights, FIRST);
  }
  for (const [retryAfter, tries] of [
    ["0", 4],
    ["3600", 1],
  ]) {
    Object.assign(hub, { retryAfter, busy: Array(9).fill(429) });
    await rejects(open("/files/model.safetensors"), "answered 429, so it is busy: try again later", "DOWNLOAD_FAILED");
    assert.strictEqual(9 - hub.busy.length, tries);
  }
});

test("a signed URL is kept once, and the cache stays within its limit without touching other files", async (t) => {
  const { hub, cache, open } = await start(t);
  const held = () => readdirSync(cache).reduce((sum, name) => sum + statSync(join(cache, name)).size, 0);
  const size = COMMITS[FIRST]["model.safetensors"].length;
  for (const at of [1, 2, 3])
    await check(await open(`/files/model.safetensors?X-Amz-Signature=${at}&Expires=${at}`), FIRST);
  assert.ok(held() >= size && held() < size + 1000, `${held()} bytes`);
  writeFileSync(join(cache, "notes.txt"), "mine");
  hub.main = SECOND;
  await check(await open("/files/model.safetensors", { cacheLimit: 14 * MiB }), SECOND);
  assert.ok(held() >= size && held() <= 14 * MiB, `${held()} bytes`);
  assert.ok(readdirSync(cache).includes("notes.txt"));
});

test("a revision may be a pull request, and a path may start with a dot", async (t) => {
  const { open } = await start(t, { refs: { "refs/pr/1": SECOND } });
  for (const source of ["hf://owner/name@refs/pr/1", "hf://owner/name@refs/pr/1/model.safetensors"]) {
    const weights = await open(source);
    assert.strictEqual(weights.revision, SECOND);
    assert.deepStrictEqual(await weights.json("./sub folder/./config.json"), { commit: SECOND });
  }
});

test("a model in a folder of the hub has that folder's files, and else those at the top", async (t) => {
  const files = { "config.json": "1", "shared.json": "2", "long/config.json": "3" };
  const commit = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]));
  commit["long/model.safetensors"] = safetensors([["a", "U32", [1], Uint32Array.of(7)]]);
  const { open } = await start(t, { commits: { [FIRST]: commit } });
  const weights = await open("hf://owner/name/long/model.safetensors");
  assert.deepStrictEqual([await weights.json("config.json"), await weights.json("shared.json")], [3, 2]);
  assert.strictEqual(await (await open("hf://owner/name/long")).json("config.json"), 3);
});

test("a signal stops a download that has stalled", async (t) => {
  const [{ open }, controller] = [await start(t, { breaksAfter: 1000, stalls: true }), new AbortController()];
  setTimeout(() => controller.abort(new Error("enough")), 300);
  await assert.rejects(open("hf://owner/name", { signal: controller.signal }), /^Error: enough$/);
});

test("a cache that cannot be written costs only a warning", async (t) => {
  const [{ open }, warn] = [await start(t), t.mock.method(console, "warn", () => {})];
  await check(await open("hf://owner/name", { cache: join(folderWith(t, { file: "" }), "file") }), FIRST);
  assert.match(
    warn.mock.calls.map(({ arguments: [message] }) => message).join("\n"),
    /^ferroblas: downloads cannot be cached: .*$/,
  );
});
