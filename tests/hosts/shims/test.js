// As much of node:test as the API tests use, for a page. The driver calls each test in turn.

globalThis.tests = new Map();

export const test = (name, body) => globalThis.tests.set(name, body);
