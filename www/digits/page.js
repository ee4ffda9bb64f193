import { line, plot } from "@observablehq/plot";
import { loadDigits } from "../../examples/digits/data.js";
import { createNetwork } from "../../examples/digits/network.js";
import { element, find, reporting } from "../dom.js";
import { createPad } from "./pad.js";

const STEPS = 500;

/** @param {number[]} losses */
const curve = (losses) =>
  plot({
    width: 480,
    height: 380,
    marginBottom: 40,
    style: { fontSize: "13px" },
    x: { domain: [0, Math.max(50, losses.length)], label: "step" },
    y: { domain: [0, 2.5], grid: true, label: null, clamp: true },
    marks: [line(losses, { x: (_, at) => at + 1, y: (loss) => loss, stroke: "var(--accent)" })],
  });

/** @type {import("../dom.js").Start} */
export function start({ device, form, fields, status }) {
  /** @type {Awaited<ReturnType<typeof createNetwork>> | undefined} */
  let network;
  const bars = Array.from({ length: 10 }, (_, digit) =>
    element("progress", { value: 0, ariaLabel: `Chance of ${digit}` }),
  );
  find(form, "ol").append(...bars.map((bar) => element("li", {}, bar)));
  find(form, ".curve").append(curve([]));

  const guess = reporting(status, async () => {
    const digit = pad.digit();
    const chances = digit && (await network?.classify(digit));
    for (const [at, bar] of bars.entries()) bar.value = chances?.[at] ?? 0;
    fields.guess.value = chances
      ? `That looks like ${chances.indexOf(Math.max(...chances))}.`
      : digit
        ? "Train the network first."
        : "";
  });
  const pad = createPad(find(form, "canvas"), find(form, ".pen"), guess);
  fields.clear.onclick = pad.clear;

  async function train() {
    status.textContent = "Loading the digits…";
    const [{ training, testing }, losses] = [await loadDigits(), /** @type {number[]} */ ([])];
    const fresh = await createNetwork(device, training);
    network?.destroy();
    network = fresh;
    while (losses.length < STEPS && !fields.stop.disabled) {
      // The steps of a round are all queued before any loss is awaited.
      const round = Array.from({ length: 5 }, () => Promise.all([fresh.step.run(), fresh.loss()]));
      losses.push(...(await Promise.all(round)).map(([, loss]) => loss));
      find(form, ".curve").replaceChildren(curve(losses));
      status.textContent = `Step ${losses.length} of ${STEPS}: loss ${losses.at(-1)?.toFixed(3)}`;
    }
    const accuracy = await fresh.accuracy(testing);
    status.textContent = `After ${losses.length} steps: ${(100 * accuracy).toFixed(1)} % right, of ${testing.labels.length} digits that it has not seen.`;
    await guess();
  }

  /** @param {boolean} isTraining */
  const setTraining = (isTraining) => {
    [find(form, "button").disabled, fields.stop.disabled] = [isTraining, !isTraining];
  };
  fields.stop.onclick = () => {
    fields.stop.disabled = true;
  };
  form.onsubmit = async () => {
    setTraining(true);
    await reporting(status, train)();
    setTraining(false);
  };
}
