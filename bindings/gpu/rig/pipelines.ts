import * as layout from '../../../assembly/animation/layout.js';
import { MIN_SPLINE_SQUARE } from '../../../assembly/points/layout.js';
import timesWgsl from '../curves/times.wgsl';
import { STAGE_COMPUTE } from '../flags.js';
import * as header from './header.js';
import layersWgsl from './layers.wgsl';
import poseWgsl from './pose.wgsl';
import sampleWgsl from './sample.wgsl';

export const WORKGROUP_SIZE = 64;
/** The rig, the crowd, the transforms and the matrices. */
const BINDING_TYPES = ['read-only-storage', 'read-only-storage', 'storage', 'storage'] as const;

export interface Pipelines {
  bindGroupLayout: GPUBindGroupLayout;
  sample: GPUComputePipeline;
  chain: GPUComputePipeline;
}

const pipelinesByDevice = /* @__PURE__ */ new WeakMap<GPUDevice, Pipelines>();

function shaderCode(): string {
  const constants = Object.entries({ ...layout, ...header, WORKGROUP_SIZE }).map(
    ([name, value]) => `const ${name} = ${value}${value < 0 ? 'i' : 'u'};`,
  );
  return [
    ...constants,
    `const MIN_SPLINE_SQUARE = ${MIN_SPLINE_SQUARE};`,
    timesWgsl,
    sampleWgsl,
    layersWgsl,
    poseWgsl,
  ].join('\n');
}

function createPipelines(device: GPUDevice): Pipelines {
  const label = 'kinevox rig';
  const bindGroupLayout = device.createBindGroupLayout({
    entries: BINDING_TYPES.map((type, binding) => ({ binding, visibility: STAGE_COMPUTE, buffer: { type } })),
  });
  const module = device.createShaderModule({ label, code: shaderCode() });
  const pipelineLayout = device.createPipelineLayout({ bindGroupLayouts: [bindGroupLayout] });
  const pipelineFor = (entryPoint: string) =>
    device.createComputePipeline({ label, layout: pipelineLayout, compute: { module, entryPoint } });
  return { bindGroupLayout, sample: pipelineFor('sampleNodes'), chain: pipelineFor('chainNodes') };
}

/** The shaders know no rig, so all rigs on a device share them. */
export function pipelinesOn(device: GPUDevice): Pipelines {
  const pipelines = pipelinesByDevice.get(device) ?? createPipelines(device);
  pipelinesByDevice.set(device, pipelines);
  return pipelines;
}
