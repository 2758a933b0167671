// A sample of a picture without materials and point lights, as in assembly/voxel/march/picture.ts.

const DEBUG_STEPS = 1.0;
const DEBUG_MIPS = 2.0;
const DEBUG_CHUNKS = 3.0;

fn solidNeighbours(hit: KinevoxHit) -> u32 {
  var solid = 0u;
  for (var index = 0; index < 9; index++) {
    if (index != 4 && kinevoxIsSolid(hit.metaIndex, hit.mip, neighbourOf(hit, index))) { solid |= 1u << u32(index); }
  }
  return solid;
}

// The ray started at view.origin + start.
fn lightSurface(hit: KinevoxHit, start: vec3f, direction: vec3f) -> vec3f {
  var albedo = albedoOf(hit.colorWord);
  if (view.debug == DEBUG_MIPS) { albedo = MIP_COLORS[hit.mip]; }
  if (view.debug == DEBUG_CHUNKS && isOnChunkBorder(hit)) { albedo = vec3f(2, 0, 2); }
  var open = 1.0;
  if (view.occlusion != 0) { open = openness(hit, solidNeighbours(hit)); }

  var facing = max(dot(hit.worldNormal, view.sunDirection), 0);
  if (facing > 0 && view.shadows != 0) {
    let lift = hit.voxelSize * LIFT_PER_VOXEL + hit.t * LIFT_PER_DISTANCE;
    let offset = start + direction * hit.t + hit.worldNormal * lift;
    if (kinevoxIsBlockedInLayers(KinevoxRay(view.origin, offset, view.sunDirection, KINEVOX_FAR, 0), view.layers)) { facing = 0; }
  }
  let light = skyLight(hit.worldNormal) * open + view.sunLight * (facing * (1 - SUN_OCCLUSION * (1 - open)));
  return mix(fogColor(direction), albedo * light, clearAt(hit.t));
}

fn drawSample(start: vec3f, aim: vec3f) -> Sample {
  let hit = kinevoxTraceInLayers(KinevoxRay(view.origin, start, aim, KINEVOX_FAR, u32(view.lodDistance)), view.layers);
  var light: vec3f;
  if (view.debug == DEBUG_STEPS) {
    light = heatColor(hit.steps);
  } else if (hit.grid < 0) {
    light = skyColor(normalize(aim));
  } else {
    light = lightSurface(hit, start, normalize(aim));
  }
  return Sample(light, hit.t, hit.grid >= 0);
}
