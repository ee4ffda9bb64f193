// As much of node:test as the API tests use, for a page. The driver calls each test in turn.

globalThis.tests = new Map();

export const test = (name, body) =>
  globalThis.tests.set(name, async () => {
    try {
      await body();
    } catch (error) {
      // Only a plain error reaches the driver with its message.
      throw new Error(`${error.message}\n${error.stack}`);
    }
  });
