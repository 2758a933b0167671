const SAMPLE_RATE = 48_000;

/** A map's song. While it plays it is the clock, so the picture cannot drift away from it. */
export class Song {
  #buffer?: AudioBuffer;
  #context?: AudioContext;
  /** `zero` is the context's time at which the song's first sample sounds, or would have. */
  #playing?: { source: AudioBufferSourceNode; zero: number };

  get isLoaded(): boolean {
    return this.#buffer !== undefined;
  }

  /** Its length, or 0. */
  get seconds(): number {
    return this.#buffer?.duration ?? 0;
  }

  /** Keeps the song that it has if the new one cannot be decoded. */
  async load(bytes: Uint8Array<ArrayBuffer>): Promise<void> {
    // An offline context may decode before the user has pressed anything. Decoding takes the bytes away.
    const buffer = await new OfflineAudioContext(1, 1, SAMPLE_RATE).decodeAudioData(bytes.slice().buffer);
    this.stop();
    this.#buffer = buffer;
  }

  unload(): void {
    this.stop();
    this.#buffer = undefined;
  }

  /** Browsers let sound start only during a click or a key press, so this must be called in one. */
  wake(): void {
    if (!this.#buffer) return;
    this.#context ??= new AudioContext();
    void this.#context.resume();
  }

  /** Starts at `seconds`, unless it plays already. Returns the second that is heard now, if any is. */
  follow(seconds: number): number | undefined {
    const [context, buffer] = [this.#context, this.#buffer];
    if (!buffer || context?.state !== 'running') {
      this.stop();
      return undefined;
    }
    if (!this.#playing) {
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(context.destination);
      source.start(0, seconds);
      this.#playing = { source, zero: context.currentTime - seconds };
    }
    // Unlike `currentTime`, this allows for the way to the speakers, and does not move in steps.
    const { contextTime = 0, performanceTime = 0 } = context.getOutputTimestamp();
    const heard = Math.min(context.currentTime, contextTime + (performance.now() - performanceTime) / 1000);
    return Math.max(seconds, heard - this.#playing.zero);
  }

  stop(): void {
    this.#playing?.source.stop();
    this.#playing = undefined;
  }
}
