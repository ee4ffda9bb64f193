// Lets the event loop turn.

/** A timer would do, but in a hidden tab it waits a whole second. */
export function pause() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(undefined);
  });
}
