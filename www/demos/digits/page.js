import { createNetwork } from "../../../examples/digits/network.js";
import { lineChart } from "../chart.js";
import { element, find, rounded } from "../dom.js";
import { createPad } from "../pad.js";
import { latest, stoppable } from "../work.js";
import { fetchDigits } from "./data.js";
import { asDigit } from "./drawing.js";

const [STEPS, ROUND] = [500, 5];

/** @param {number[]} losses */
const curve = (losses) =>
  lineChart(
    losses.map((_, at) => at + 1),
    [losses],
    {
      height: 380,
      x: { domain: [0, Math.max(50, losses.length)], label: "step" },
      y: { domain: [0, 2.5], grid: true, clamp: true },
    },
  );

/** @type {import("../dom.js").Start} */
export function start(page) {
  const { device, form, fields } = page;
  /** @type {Awaited<ReturnType<typeof createNetwork>> | undefined} */
  let network;
  const bars = Array.from({ length: 10 }, (_, digit) =>
    element("progress", { value: 0, ariaLabel: `Chance of ${digit}` }),
  );
  find(form, "ol").append(...bars.map((bar) => element("li", {}, bar)));
  find(form, ".curve").append(curve([]));

  const guess = latest(fields.guess, async () => {
    const digit = asDigit(pad.brush.canvas);
    const chances = digit && (await network?.classify(digit));
    for (const [at, bar] of bars.entries()) bar.value = chances?.[at] ?? 0;
    if (!chances) return digit ? "Train the network first." : "";
    return `That looks like ${chances.indexOf(Math.max(...chances))}.`;
  });
  const pad = createPad(find(form, "canvas"), find(form, ".pen"), guess);
  Object.assign(pad.brush, { strokeStyle: "white", lineWidth: 22 });
  fields.clear.onclick = pad.clear;

  /** @type {Awaited<ReturnType<typeof fetchDigits>> | undefined} */
  let digits;
  const run = stoppable(page, [fields.train]);
  form.onsubmit = () =>
    run(async (signal, say) => {
      say("Loading the digits…");
      digits ??= await fetchDigits(signal);
      const { training, testing } = digits;
      say("Compiling the step…");
      const fresh = await createNetwork(device, training);
      network?.destroy();
      network = fresh;
      const losses = /** @type {number[]} */ ([]);
      let milliseconds = 0;
      const pace = () => `${rounded(milliseconds / losses.length)} ms a step`;
      do {
        const begun = performance.now();
        // The steps of a round are all queued before any loss is awaited.
        const round = Array.from({ length: ROUND }, () => Promise.all([fresh.step.run(), fresh.loss()]));
        losses.push(...(await Promise.all(round)).map(([, loss]) => loss));
        milliseconds += performance.now() - begun;
        find(form, ".curve").replaceChildren(curve(losses));
        say(`Step ${losses.length} of ${STEPS}, ${pace()}: loss ${losses.at(-1)?.toFixed(3)}`);
      } while (losses.length < STEPS && !signal.aborted);
      const accuracy = await fresh.accuracy(testing);
      await guess();
      return `After ${losses.length} steps, at ${pace()}: ${(100 * accuracy).toFixed(1)} % right, of ${testing.labels.length} digits that it has not seen.`;
    });
}
