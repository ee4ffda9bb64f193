// Record once, run many times
import { GpuMatrix, GpuVector, init, nn, record } from "ferroblas";

const device = await init();
// Tomorrow's weather from today's: sun or rain.
const chances = GpuMatrix.from(Float32Array.of(0.9, 0.5, 0.1, 0.5), 2, 2);
const today = GpuVector.from(Float32Array.of(0, 1));
const tomorrow = GpuVector.zeros(2);

const day = await record(device, () => {
  nn.linear(device, today, chances, tomorrow);
  nn.copy(device, tomorrow, today);
});
for (let i = 0; i < 100; i++) day.run();
console.log("Sunny in the long run:", (await today.read())[0].toFixed(3)); // → Sunny in the long run: 0.833
