// Runs `selfTest` and `tune`, and gathers what they find into one report.

import { tune } from "ferroblas";
import { selfTest } from "ferroblas/check";
import { enable, find } from "./dom.js";
import { stoppable } from "./work.js";

/** @type {import("./dom.js").Start} */
export function start(page) {
  const { device, hasGpu, form, fields, status } = page;
  const [progress, run, report] = [find(form, "progress"), stoppable(page, [fields.test, fields.tune]), {}];
  // The processor has nothing to tune.
  fields.tune.hidden = !hasGpu;
  enable(false, fields.copy);

  /** @param {object} part */
  function addToReport(part) {
    fields.report.value = JSON.stringify(Object.assign(report, part), null, 2);
    enable(true, fields.copy);
  }

  /** @type {(verb: string, ...work: Parameters<import("./work.js").Action>) => import("ferroblas/check").SelfTestOptions} */
  function following(verb, signal, say) {
    say(`${verb}…`);
    progress.value = 0;
    return {
      signal,
      onProgress({ done, total, name }) {
        progress.value = done / total;
        say(`${verb}, ${done} of ${total}: ${name}`);
      },
    };
  }

  fields.test.onclick = () =>
    run(async (signal, say) => {
      const found = await selfTest(device, following("Checking", signal, say));
      addToReport({ selfTest: found });
      if (found.passed) return `All ${found.checks} checks passed, in ${Math.ceil(found.seconds)} s.`;
      return `${found.failures.length} of ${found.checks} checks failed. Please copy the report into a bug report.`;
    });
  fields.tune.onclick = () =>
    run(async (signal, say) => {
      addToReport({ profile: await tune(device, following("Tuning", signal, say)) });
      progress.value = 1;
      return "Tuned. The profile is in the report.";
    });
  fields.copy.onclick = async () => {
    fields.report.select();
    status.textContent = await navigator.clipboard.writeText(fields.report.value).then(
      () => "Copied.",
      () => "The browser would not copy it. The report is selected, so copy it yourself.",
    );
  };
}
