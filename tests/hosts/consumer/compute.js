export async function compute({ cleanup, ddot, GpuVector, init, nn, sgemv }) {
  const device = await init({ benchmark: true });
  const [A, x, y0] = [Float32Array.of(1, 2, 3, 4, 5, 6), Float32Array.of(1, 0, 2), new Float32Array(2)];
  const { y, gpuTimeMs } = await sgemv(device, "no-transpose", 2, 3, 1, A, 3, x, 1, 0, y0, 1);
  const { dot } = await ddot(device, 2, Float64Array.of(1, 2 ** -40), 1, Float64Array.of(1, 1), 1);
  const resident = GpuVector.from(Float32Array.of(-1, 2));
  await nn.relu(device, resident);
  const relu = [...(await resident.read())];
  cleanup();
  return { y: [...y], timed: gpuTimeMs >= 0, dot, relu };
}
