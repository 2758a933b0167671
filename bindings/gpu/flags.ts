// WebGPU's flag values. Dawn for Node does not make GPUBufferUsage and the like global unless asked to.

export const BUFFER_MAP_READ = 0x01;
export const BUFFER_COPY_SRC = 0x04;
export const BUFFER_COPY_DST = 0x08;
export const BUFFER_VERTEX = 0x20;
export const BUFFER_UNIFORM = 0x40;
export const BUFFER_STORAGE = 0x80;

export const TEXTURE_COPY_SRC = 0x01;
export const TEXTURE_RENDER_ATTACHMENT = 0x10;

export const STAGE_VERTEX = 0x1;
export const STAGE_FRAGMENT = 0x2;
export const STAGE_COMPUTE = 0x4;

export const MAP_READ = 0x1;
