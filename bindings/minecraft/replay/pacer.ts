const SLICE_MS = 25;

/** Cuts long work into slices, between which a page can draw and take input. */
export class Pacer {
  #until = performance.now() + SLICE_MS;

  get isDue(): boolean {
    return performance.now() > this.#until;
  }

  /** A message, unlike a timer, is not slowed to one a second in a background tab. */
  async pause(): Promise<void> {
    const { port1, port2 } = new MessageChannel();
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(0);
    });
    port1.close();
    this.#until = performance.now() + SLICE_MS;
  }
}
