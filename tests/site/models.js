// The demos that download a model, from a stand-in for the hub.

import assert from "node:assert";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../../scripts/shell.js";
import { startHub } from "../support/hub.js";
import { FILES } from "../support/tiny-model.js";
import { FAILED_REQUEST, OUT, onBothDevices, open, withoutAccessTo } from "./driver.js";

async function openWithHub(t, path, files, device) {
  const hub = await startHub(t, { main: path, commits: { [path]: files } });
  function redirect(url) {
    const original = fetch;
    globalThis.fetch = (address, settings) =>
      original(String(address).replace("https://huggingface.co", url), settings);
  }
  return {
    hub,
    ...(await open(t, path, { ...device, prepare: (page) => page.evaluateOnNewDocument(redirect, hub.url) })),
  };
}

test("a model that does not arrive gets advice, on a page no wider than a phone", async (t) => {
  for (const name of ["chat", "search"]) {
    const prepare = withoutAccessTo(/^https:/);
    const { press, status, inspect } = await open(t, `${name}.html`, { prepare, allowed: FAILED_REQUEST });
    await press("Download");
    await status(/^The model did not arrive. Check your connection.*huggingface.co is out of reach/);
    await inspect(`${name}-offline`);
  }
});

onBothDevices("the chat downloads once, loads again for other weights, and shows its speed", async (t, device) => {
  const { page, hub, press, field, texts, status, focused, inspect } = await openWithHub(t, "chat.html", FILES, device);
  await (await field("message")).type("Early\n");
  await status(/Download the model first/);
  await press("Download");
  await status(/Ready, with the weights as stored/);
  assert.ok((await (await field("download")).isHidden()) && (await focused()) === "message");
  const downloads = () => hub.requests.filter(({ url }) => url.includes("/resolve/")).length;
  const before = downloads();
  await (await field("format")).select("Q8_0");
  await status(/Ready, with the weights in Q8_0/);
  assert.ok(before > 0 && downloads() === before);

  await page.keyboard.type(" <i>Hello</i>\n");
  await status(/Done: \d+ tokens, [\d.,]+ tokens a second/);
  const [question, answer] = await texts(".conversation p");
  assert.ok(question === "Early <i>Hello</i>" && answer.length > 100);
  await inspect();
  await page.keyboard.type("More\n");
  await status(/The prompt has \d+ tokens, and the context holds 300/);
  await press("New conversation");
  assert.deepStrictEqual(await texts(".conversation p"), []);
  // At the first token, since a model this small might finish before a click from here arrived.
  await page.$eval(".demo form", (form) => {
    const stop = () => form.querySelector(".conversation p + p").textContent && form.elements.stop.click();
    new MutationObserver(stop).observe(form.querySelector(".conversation"), { childList: true, subtree: true });
  });
  await press("Send");
  await status(/Stopped: \d+ tokens/);
});

test("the chat takes a folder or a GGUF file, and keeps its model if the next is damaged", async (t) => {
  const { field, status } = await open(t, "chat.html");
  const choose = async (name, files) => {
    mkdirSync(join(OUT, name), { recursive: true });
    for (const [file, bytes] of Object.entries(files)) writeFileSync(join(OUT, name, file), bytes);
    await (await field("folder")).uploadFile(join(OUT, name));
  };
  await (await field("file")).uploadFile(join(ROOT, "tests/model/tiny/llama3.gguf"));
  await status(/Ready/);
  await choose("cut", { ...FILES, "model.safetensors": FILES["model.safetensors"].subarray(0, 5000) });
  await status(/model.safetensors is truncated/);
  await (await field("format")).select("Q4_0");
  await status(/Ready, with the weights in Q4_0/);
  await choose("cut", {});
  await status(/truncated/);
  await choose("whole", FILES);
  await status(/Ready/);
});

onBothDevices("the search finds lines by their meaning, with the real model", async (t, device) => {
  const names = [
    "model.safetensors",
    "config.json",
    "modules.json",
    "1_Pooling/config.json",
    "sentence_bert_config.json",
  ];
  const download = async (name) => {
    const response = await fetch(`https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2/resolve/main/${name}`);
    return [name, Buffer.from(await response.arrayBuffer())];
  };
  const files = Object.fromEntries(
    await Promise.all([...names, "tokenizer.json", "tokenizer_config.json"].map(download)),
  );
  const { page, press, field, texts, status, inspect, photograph } = await openWithHub(t, "search.html", files, device);
  await press("Download");
  await status(/Searched 12 lines/);
  assert.match((await texts("li"))[0], /full refund\. 0\.\d\d$/);
  await inspect();
  await photograph(".demo fieldset");

  const searchIn = async (lines) => {
    await (await field("lines")).evaluate((area, value) => Object.assign(area, { value }), lines);
    await press("Search");
  };
  await page.locator(".demo [name=question]").fill("a young dog");
  await searchIn("The train is late.\n\n<b>A puppy</b>\nSoup");
  await status(/Searched 3 lines/);
  assert.match((await texts("li"))[0], /^<b>A puppy<\/b>/);
  await searchIn("a\n".repeat(1001));
  await status(/takes up to 1000 lines/);
  await searchIn("a\n".repeat(1000));
  await status(/Reading line/);
  await press("Stop");
  await status(/Stopped/);
});
