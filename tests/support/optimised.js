// `npm test` turns lavapipe's optimiser off, since most files spend their time compiling. A file that imports this has it on:
// because it spends its time computing, or to show that kernels survive an optimiser.

delete process.env.GALLIVM_PERF;
