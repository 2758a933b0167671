// An upload reaches the device before any commands that have not been submitted yet. So each pose that waits in an
// encoder needs a crowd buffer of its own, or all of them would show the last crowd.
import { BUFFER_COPY_DST } from '../flags.js';
import type { Poser, Targets } from './poser.js';
import { createCrowdBuffer } from './upload.js';

/** An encoder's crowd buffers are used again once this many other encoders have been given. */
const OPEN_ENCODERS = 16;
/** The device quotes this when it refuses an encoder. */
const LEASE_LABEL = `kinevox: submit a pose before its GpuRig is given ${OPEN_ENCODERS} more encoders`;

export interface Input {
  buffer: GPUBuffer;
  bindGroup: GPUBindGroup;
}

interface Bank {
  encoder?: GPUCommandEncoder;
  /**
   * WebGPU does not tell whether an encoder has been submitted. So the encoder is made to use this buffer, which is
   * destroyed when the bank moves on: a late submit is then a validation error, and never poses another's crowd.
   */
  lease?: GPUBuffer;
  used: number;
  inputs: Input[];
}

/** The crowd buffers that go with one set of targets. */
export class Inputs {
  readonly #device: GPUDevice;
  readonly #create: () => Input;
  /** The one that was used last comes last. */
  readonly #banks: Bank[] = Array.from({ length: OPEN_ENCODERS }, () => ({ used: 0, inputs: [] }));
  #immediate: Input | undefined;

  constructor(device: GPUDevice, poser: Poser, targets: Targets) {
    this.#device = device;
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
      bank.lease?.destroy();
      bank.lease = this.#device.createBuffer({ label: LEASE_LABEL, size: 4, usage: BUFFER_COPY_DST });
      encoder.clearBuffer(bank.lease);
      bank.encoder = encoder;
      bank.used = 0;
    }
    bank.inputs[bank.used] ??= this.#create();
    return bank.inputs[bank.used++];
  }

  destroy(): void {
    this.#immediate?.buffer.destroy();
    for (const { lease, inputs } of this.#banks) {
      lease?.destroy();
      for (const { buffer } of inputs) buffer.destroy();
    }
  }
}
