// An upload reaches the device before any commands that have not been submitted yet. So each pose that waits in an
// encoder needs a crowd buffer of its own, or all of them would show the last crowd.
import type { Poser, Targets } from './poser.js';
import { createCrowdBuffer } from './upload.js';

/** An encoder's crowd buffers are used again once this many other encoders have been given. */
const OPEN_ENCODERS = 4;

export interface Input {
  buffer: GPUBuffer;
  bindGroup: GPUBindGroup;
}

interface Bank {
  encoder?: GPUCommandEncoder;
  used: number;
  inputs: Input[];
}

/** The crowd buffers that go with one set of targets. */
export class Inputs {
  readonly #create: () => Input;
  /** The one that was used last comes last. */
  readonly #banks: Bank[] = Array.from({ length: OPEN_ENCODERS }, () => ({ used: 0, inputs: [] }));
  #immediate: Input | undefined;

  constructor(device: GPUDevice, poser: Poser, targets: Targets) {
    this.#create = () => {
      const buffer = createCrowdBuffer(device, targets.capacity);
      return { buffer, bindGroup: poser.bind(buffer, targets) };
    };
  }

  /** Without an encoder, for work that is submitted at once. */
  next(encoder: GPUCommandEncoder | undefined): Input {
    if (encoder === undefined) {
      this.#immediate ??= this.#create();
      return this.#immediate;
    }
    const found = this.#banks.findIndex((bank) => bank.encoder === encoder);
    const [bank] = this.#banks.splice(Math.max(found, 0), 1);
    this.#banks.push(bank);
    if (found < 0) {
      bank.encoder = encoder;
      bank.used = 0;
    }
    bank.inputs[bank.used] ??= this.#create();
    return bank.inputs[bank.used++];
  }

  destroy(): void {
    this.#immediate?.buffer.destroy();
    for (const { buffer } of this.#banks.flatMap(({ inputs }) => inputs)) buffer.destroy();
  }
}
