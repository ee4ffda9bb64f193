// node tests/model/gguf.js FILE…: SmolLM2's GGUF files beside llama.cpp, whose programs must be on the PATH.
// write_gguf.py and llama-quantize make the files. llama.cpp rounds activations to 8 bits, so a close call may go either way.

import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { cleanup, init } from "ferroblas";
import { openWeights } from "ferroblas/weights";
import { readDialect } from "../../examples/chat/dialect.js";
import { cases, open } from "./proof.js";

const STEPS = 16;
const run = (program, ...args) => execFileSync(program, args, { encoding: "utf8", stdio: "pipe" });

for (const file of process.argv.slice(2)) {
  const [chat, dialect] = [await open(undefined, file), await readDialect(await openWeights(await init(), file))];
  for (const { message, prompt } of cases) {
    assert.deepStrictEqual(chat.encode(message), prompt);
    const given = ["--model", file, "--prompt", dialect.decode(prompt), "--no-escape"];
    assert.deepStrictEqual(JSON.parse(run("llama-tokenize", ...given, "--ids", "--log-disable")), prompt);
    const theirs = run("llama-completion", ...given, "--temp", "0", "-n", `${STEPS}`, "-no-cnv", "--no-display-prompt");
    let ours = "";
    for await (const piece of chat.reply(message, { temperature: 0, limit: STEPS })) ours += piece;
    chat.reset();
    const isSame = theirs.replace("[end of text]", "").trim() === ours.trim();
    console.log(file, isSame ? "same:" : `differs from ${JSON.stringify(theirs.trim())}:`, JSON.stringify(ours));
  }
  chat.model.destroy();
}
cleanup();
