// Every voxel stops a ray. The shader for materials has bodies.wgsl in place of this file.
fn kinevoxPassBody(walk: KinevoxWalk, id: i32, metaIndex: u32, entry: KinevoxStop, bounds: KinevoxBounds) -> KinevoxStop {
  return entry;
}
