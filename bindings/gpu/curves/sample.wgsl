// All the ids, then the bits of all the times.
@group(1) @binding(0) var<storage, read> requests: array<u32>;
@group(1) @binding(1) var<storage, read_write> samples: array<vec4f>;

@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) thread: vec3u) {
  let count = arrayLength(&samples);
  if (thread.x >= count) { return; }
  samples[thread.x] = kinevoxSampleBits(requests[thread.x], requests[count + thread.x]);
}
