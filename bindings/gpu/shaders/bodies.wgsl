// Materials, and the way of a ray through a body of them, as in materials.ts and bodies.ts of assembly/voxel/march/lit.

const MATERIAL_STARTS = 1u;
const MATERIAL_WORDS = 3u;
const MATERIAL_EMISSION = 1u;
const MATERIAL_OPACITY = 2u;
const RGB_MASK = 0xffffffu;
const NO_COLOR = 0xffffffffu;

// The bodies that the next ray passes if it starts in one: the glass of the grids up to this id, and any that glows.
var<private> lastPassed: i32;
var<private> passesGlow: bool;

struct Material {
  emission: f32,
  opacity: f32,
}

fn materialWord(at: u32) -> u32 {
  return kinevoxTables[kinevoxScene.materials + at];
}

fn hasMaterials(metaIndex: u32) -> bool {
  return metaIndex < materialWord(0) && materialWord(MATERIAL_STARTS + metaIndex) < materialWord(MATERIAL_STARTS + metaIndex + 1);
}

fn materialOf(metaIndex: u32, word: u32) -> Material {
  if (!hasMaterials(metaIndex)) { return Material(0, 1); }
  let color = word & RGB_MASK;
  var first = materialWord(MATERIAL_STARTS + metaIndex);
  for (var count = (materialWord(MATERIAL_STARTS + metaIndex + 1) - first) / MATERIAL_WORDS; count > 1; count -= count >> 1) {
    let middle = first + (count >> 1) * MATERIAL_WORDS;
    first = select(first, middle, materialWord(middle) <= color);
  }
  if (materialWord(first) != color) { return Material(0, 1); }
  return Material(bitcast<f32>(materialWord(first + MATERIAL_EMISSION)), bitcast<f32>(materialWord(first + MATERIAL_OPACITY)));
}

fn kinevoxPassBody(walk: KinevoxWalk, id: i32, metaIndex: u32, entry: KinevoxStop, bounds: KinevoxBounds) -> KinevoxStop {
  var stop = entry;
  var body = NO_COLOR;
  let mayPass = (id <= lastPassed || passesGlow) && !any(entry.entered) && hasMaterials(metaIndex);
  while (mayPass && stop.time * bounds.distanceScale <= bounds.reach) {
    let voxel = stop.cell ^ walk.mirror;
    if (!kinevoxIsSolid(metaIndex, 0, voxel)) { break; }
    let color = kinevoxColorWord(metaIndex, 0, voxel) & RGB_MASK;
    if (body == NO_COLOR) {
      let material = materialOf(metaIndex, color);
      if ((id <= lastPassed && material.opacity < 1) || (passesGlow && material.emission > 0)) { body = color; }
    }
    if (color != body) { break; }
    stop = kinevoxAdvanced(walk, stop, stop.cell + 1);
  }
  return stop;
}
