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

struct Shading {
  shadowed: vec3f,
  sunlit: vec3f,
  facesSun: bool,
}

fn shadeSurface(hit: KinevoxHit, direction: vec3f) -> Shading {
  var albedo = albedoOf(kinevoxColorWord(hit.metaIndex, hit.mip, hit.cell));
  if (view.debug == DEBUG_MIPS) { albedo = MIP_COLORS[hit.mip]; }
  if (view.debug == DEBUG_CHUNKS && isOnChunkBorder(hit)) { albedo = vec3f(2, 0, 2); }
  var open = 1.0;
  if (view.occlusion != 0) { open = openness(hit, solidNeighbours(hit)); }

  let facing = max(dot(hit.worldNormal, view.sunDirection), 0);
  let sky = skyLight(hit.worldNormal) * open;
  let sun = view.sunLight * (facing * (1 - SUN_OCCLUSION * (1 - open)));
  let fog = fogColor(direction);
  let clear = clearAt(hit.t);
  return Shading(mix(fog, albedo * sky, clear), mix(fog, albedo * (sky + sun), clear), facing > 0);
}

// Compilers copy a function into each place that calls it, so the view's ray and the sun's take turns in one march.
fn drawSample(start: vec3f, aim: vec3f) -> Sample {
  let direction = normalize(aim);
  var ray = KinevoxRay(view.origin, start, aim, KINEVOX_FAR, u32(view.lodDistance));
  var drawn: Sample;
  var shading: Shading;
  for (var turn = 0; turn < 2; turn++) {
    let isShadow = turn == 1;
    let hit = kinevoxMarch(ray, view.layers, isShadow);
    if (isShadow) {
      drawn.light = select(shading.sunlit, shading.shadowed, hit.grid >= 0);
      break;
    }
    drawn = Sample(select(skyColor(direction), heatColor(hit.steps), view.debug == DEBUG_STEPS), hit.t, hit.grid >= 0);
    if (view.debug == DEBUG_STEPS || hit.grid < 0) { break; }
    shading = shadeSurface(hit, direction);
    drawn.light = shading.sunlit;
    if (!shading.facesSun || view.shadows == 0) { break; }
    let lift = hit.voxelSize * LIFT_PER_VOXEL + hit.t * LIFT_PER_DISTANCE;
    ray = KinevoxRay(view.origin, start + direction * hit.t + hit.worldNormal * lift, view.sunDirection, KINEVOX_FAR, 0);
  }
  return drawn;
}
