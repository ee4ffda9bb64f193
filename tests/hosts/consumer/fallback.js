import { deviceInfo, init } from "ferroblas";
import { cpu } from "ferroblas/cpu";
import { array, linalg, sum } from "ferroblas/math";

await init({ fallback: cpu });
globalThis.roots = async () => {
  const values = await linalg.eigvals(array([5, -6, 1, 0], { shape: [2, 2] }));
  return (await values.toArray()).map(({ re }) => Math.round(re * 1e9) / 1e9).sort();
};
globalThis.report = { kind: deviceInfo().kind, total: await sum(array([1, 2, 3])).item() };
