// node tests/weights/large.js SOURCE CACHE: loads onto a device that keeps nothing, so that all the memory is the loader's.

import { openWeights } from "ferroblas/weights";
import { GPUS, planningDevice } from "../portability/planning-device.js";

const device = planningDevice(GPUS.desktop);
let [written, last] = [0, 0];
device.queue.onSubmittedWorkDone = async () => {};
device.queue.writeBuffer = (_buffer, _offset, bytes) => {
  [written, last] = [written + bytes.length, bytes.at(-1)];
};
// The first request of a process starts Node's HTTP client, whose memory is not the loader's.
if (process.argv[2].startsWith("http")) await fetch(new URL("/", process.argv[2]));
const before = process.memoryUsage().rss;
await (await openWeights(device, process.argv[2], { cache: process.argv[3] })).load();
console.log(JSON.stringify({ written, last, growth: (1024 * process.resourceUsage().maxRSS - before) / 2 ** 20 }));
