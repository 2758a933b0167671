// Compiled by types.test.ts and never run. Each @ts-expect-error fails that test if its line compiles.
import * as points from 'kinevox/points';

const accepts = <T>(..._values: T[]) => {};

// The four forms.
accepts<points.InnerPointVec3>([1, 2, 3, 0], [1, 2, 3, 0.5, 'easeOutExpo', 'splineCatmullRom']);
accepts<points.ComplexPointsVec3>([[1, 2, 3, 0, 'easeOutExpo']]);
accepts<points.RawPointsVec3>([[1, 2, 3, 0, 'easeOutExpo']], [1, 2, 3]);
accepts<points.DifficultyPointsVec3>([[1, 2, 3, 0, 'easeOutExpo']], [1, 2, 3], 'swoop');
// @ts-expect-error A key needs a time.
accepts<points.InnerPointVec3>([1, 2, 3]);
// @ts-expect-error Complex points are a list of keys.
accepts<points.ComplexPointsVec3>([1, 2, 3]);
// @ts-expect-error Only a difficulty has names.
accepts<points.RawPointsVec3>('swoop');
// @ts-expect-error The game would ignore this flag.
accepts<points.InnerPointLinear>([1, 0, 'EaseOutExpo']);

// The five tuples.
accepts<points.RawPointsLinear>([[1, 0, 'easeOutExpo']], [1]);
accepts<points.RawPointsVec4>([[1, 0, 0, 1, 0, 'easeOutExpo', 'lerpHSV']], [1, 0, 0, 1]);
accepts<points.RawPointsAny>([1], [1, 2, 3], [1, 2, 3, 4], [[1, 0]]);
accepts<points.RawPointsBoundless>(
  [1, 2],
  [
    [1, 0],
    [1, 2, 3, 4, 5, 1, 'easeStep'],
  ],
);
// @ts-expect-error No property has two values.
accepts<points.RawPointsAny>([1, 2]);
// @ts-expect-error The keys of one definition have one width.
accepts<points.ComplexPointsAny>([
  [1, 0],
  [1, 2, 3, 1],
]);
// @ts-expect-error A colour needs its alpha.
accepts<points.RawPointsVec4>([1, 0, 0]);

// Bases and modifiers.
accepts<points.RuntimeRawPointsVec3>(
  [1, 2, 3],
  [
    ['baseHeadLocalPosition', [0, 0, 5, 'opMul'], 0],
    ['baseHeadLocalPosition', 1],
  ],
  [0, 'baseHeadRotation.y', 'baseCombo'],
  [['baseHeadPosition.xz', 1, [1, 1, 1, 'opAdd'], ['baseHeadLocalScale', 'opDiv'], 1, 'easeInSine']],
);
accepts<points.RuntimeRawPointsLinear>([1, [2, 'opMul', [1, 'opSub']]], [1, [2, [3, [1, 'opAdd'], 'opMul'], 'opSub']]);
accepts<points.RuntimeRawPointsVec4>(['baseEnvironmentColorWBoost'], ['baseHeadPosition', 1], ['baseCombo.xxxx']);
accepts<points.RuntimeRawPointsBoundless>([
  ['baseRightHandLocalPosition', ['baseEnvironmentColor1Boost', 'opMul'], 0],
  [1, 0.5],
  [1, 2, 1, 'easeInBack'],
]);
// @ts-expect-error Bases need a Runtime type.
accepts<points.RawPointsVec3>(['baseHeadPosition']);
// @ts-expect-error This base has four values.
accepts<points.RuntimeRawPointsVec3>(['baseNote0Color']);
// @ts-expect-error There is no such base.
accepts<points.RuntimeRawPointsLinear>(['baseScore']);
// @ts-expect-error A modifier is as wide as its key.
accepts<points.RuntimeRawPointsVec3>([1, 2, 3, [2, 'opMul']]);

// Every type exists, and each fits its Runtime twin, the next looser form, and Boundless.
type Fits<Narrow extends Wide, Wide> = Narrow;
export type Ladder = [
  Fits<points.InnerPointLinear, points.RuntimeInnerPointLinear>,
  Fits<points.ComplexPointsLinear, points.RuntimeComplexPointsLinear>,
  Fits<points.RawPointsLinear, points.RuntimeRawPointsLinear>,
  Fits<points.DifficultyPointsLinear, points.RuntimeDifficultyPointsLinear>,
  Fits<points.InnerPointVec3, points.RuntimeInnerPointVec3>,
  Fits<points.ComplexPointsVec3, points.RuntimeComplexPointsVec3>,
  Fits<points.RawPointsVec3, points.RuntimeRawPointsVec3>,
  Fits<points.DifficultyPointsVec3, points.RuntimeDifficultyPointsVec3>,
  Fits<points.InnerPointVec4, points.RuntimeInnerPointVec4>,
  Fits<points.ComplexPointsVec4, points.RuntimeComplexPointsVec4>,
  Fits<points.RawPointsVec4, points.RuntimeRawPointsVec4>,
  Fits<points.DifficultyPointsVec4, points.RuntimeDifficultyPointsVec4>,
  Fits<points.InnerPointAny, points.RuntimeInnerPointAny>,
  Fits<points.ComplexPointsAny, points.RuntimeComplexPointsAny>,
  Fits<points.RawPointsAny, points.RuntimeRawPointsAny>,
  Fits<points.DifficultyPointsAny, points.RuntimeDifficultyPointsAny>,
  Fits<points.InnerPointBoundless, points.RuntimeInnerPointBoundless>,
  Fits<points.ComplexPointsBoundless, points.RuntimeComplexPointsBoundless>,
  Fits<points.RawPointsBoundless, points.RuntimeRawPointsBoundless>,
  Fits<points.DifficultyPointsBoundless, points.RuntimeDifficultyPointsBoundless>,
  Fits<points.RuntimeComplexPointsAny, points.RuntimeRawPointsAny>,
  Fits<points.DifficultyPointsAny, points.DifficultyPointsBoundless>,
  Fits<points.RuntimeDifficultyPointsAny, points.RuntimeDifficultyPointsBoundless>,
];

// The helpers keep the tuple.
export function helpers(raw: points.RawPointsVec3, runtime: points.RuntimeRawPointsVec3, any: points.RawPointsAny) {
  accepts<points.ComplexPointsVec3>(points.complexifyPoints(raw), points.complexifyPoints([1, 2, 3]));
  accepts<points.RawPointsVec3>(points.simplifyPoints(raw), points.simplifyPoints([[1, 2, 3, 0]]));
  accepts<points.ComplexPointsBoundless>(points.complexifyPoints(any), points.complexifyPoints([[1, 2, 3, 1]]));
  accepts<points.RuntimeComplexPointsBoundless>(points.complexifyPoints(runtime));
  const keys = points.complexifyPoints([1, 2, 3]);
  accepts<number>(keys[0][3]);
  points.simplifyPoints([1, 2, 3]);
  points.simplifyPoints([[1, 2, 3, 1]]);
  if (points.arePointsSimple([[1, 0]]) || points.arePointsRuntime(runtime)) return;
  accepts<number[]>(points.getPointValuesAtTime('position', runtime as points.RawPointsVec3, 0));
}

// Samples go to the GPU without a cast.
export function upload(queue: GPUQueue, buffer: GPUBuffer, curves: points.Curves, arena: points.Arena) {
  queue.writeBuffer(buffer, 0, curves.sample(arena.u32(1), arena.f32(1)));
  queue.writeBuffer(buffer, 0, curves.sample(arena.u32(1), arena.f32(1), arena.f32(4)));
  accepts<Float32Array<ArrayBuffer>>(curves.sampleAll(0), curves.sampleAll(0, arena.f32(4)));
  // @ts-expect-error Ids are unsigned integers.
  curves.sample(arena.f32(1), arena.f32(1));
}
