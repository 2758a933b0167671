// ReMapper's point types. A name reads [Runtime] + form (Inner, Complex, Raw, Difficulty) + tuple.

/** How a curve's numbers are read and blended. Rotations are written as three Euler angles in degrees. */
export type Kind = 'linear' | 'vec3' | 'vec4' | 'rotation';

/** A position, a scale, or Euler angles in degrees. */
export type Vec3 = [x: number, y: number, z: number];
/** Four values, such as a colour. */
export type Vec4 = [x: number, y: number, z: number, w: number];

type EasingFamily = 'Quad' | 'Cubic' | 'Quart' | 'Quint' | 'Sine' | 'Circ' | 'Expo' | 'Elastic' | 'Back' | 'Bounce';
/** Heck's 32 easings. A key's easing shapes the way to that key. */
export type EASE = 'easeLinear' | 'easeStep' | `ease${'In' | 'Out' | 'InOut'}${EasingFamily}`;
/** Acts on vec3 curves only. */
export type SPLINE = 'splineCatmullRom';
/** A flag that shapes the way to its key. */
export type Interpolation = EASE | SPLINE;
/** `lerpHSV` acts on vec4 curves only. */
export type PointFlag = Interpolation | 'lerpHSV';
/** The operation of a modifier. Heck documents `opNone` but cannot evaluate it, so sampling refuses it. */
export type PointModifier = `op${'None' | 'Add' | 'Sub' | 'Mul' | 'Div'}`;
/** A key's time, usually from 0 to 1 over the animation. */
export type TimeValue = number;

/** Bases of one number. */
export type RuntimePropertiesLinear = `base${
  | 'Combo'
  | `${'' | 'ImmediateMaxPossible'}${'Multiplied' | 'Modified'}Score`
  | 'RelativeScore'
  | 'Multiplier'
  | 'Energy'
  | `Song${'Time' | 'Length'}`
  | `NoteJump${'MovementSpeed' | 'StartBeatOffset'}`
  | 'JumpDistance'
  | 'PlayerHeight'}`;
/** Bases of three numbers. */
export type RuntimePropertiesVec3 = `base${'Head' | 'LeftHand' | 'RightHand'}${
  | `${'' | 'Local'}${'Position' | 'Rotation'}`
  | 'LocalScale'}`;
/** Bases of four numbers. */
export type RuntimePropertiesVec4 =
  | `base${'Note0' | 'Note1' | 'Obstacles' | 'SaberA' | 'SaberB'}Color`
  | `baseEnvironmentColor${'0' | '1' | 'W'}${'' | 'Boost'}`;
/** The name of a base: a value that the game supplies while the map plays. */
export type RuntimeProperties = RuntimePropertiesLinear | RuntimePropertiesVec3 | RuntimePropertiesVec4;

/** A base with swizzles or smoothing. Its width is checked when the points are read. */
type Suffixed = `${RuntimeProperties}.${string}`;
type One = number | RuntimePropertiesLinear | Suffixed;
type Three = RuntimePropertiesVec3 | Suffixed;
type LinearValues = [One];
type Vec3Values = [Three] | [Suffixed, One] | [One, Suffixed] | [One, One, One];
type Vec4Values =
  | [RuntimePropertiesVec4 | Suffixed]
  | [Three, One]
  | [One, Three]
  | [Suffixed, One, One]
  | [One, Suffixed, One]
  | [One, One, Suffixed]
  | [One, One, One, One];
type BoundlessItem = number | RuntimeProperties | Suffixed | (BoundlessItem | PointModifier)[];

type Flags = [] | [PointFlag] | [PointFlag, PointFlag] | [PointFlag, PointFlag, PointFlag];
type Operated<Values extends unknown[], Nested> =
  [...Values, ...Nested[], PointModifier] | [...Values, PointModifier, ...Nested[]];
// A variadic tuple cannot refer to itself, so widths are checked two modifiers deep.
type Modifier<Values extends unknown[]> = Operated<Values, Operated<Values, (BoundlessItem | PointModifier)[]>>;

/** One key: the values, the time, and up to three flags. */
export type InnerPointAbstract<T extends number[]> = [...T, TimeValue, ...Flags];
/** A list of keys. */
export type ComplexPointsAbstract<T extends number[]> = InnerPointAbstract<T>[];
/** A list of keys, or just the values for a constant. */
export type RawPointsAbstract<T extends number[]> = ComplexPointsAbstract<T> | T;
/** Raw points, or the name of a definition in the difficulty. */
export type DifficultyPointsAbstract<T extends number[]> = RawPointsAbstract<T> | string;

/** One key whose values may be bases, with modifiers between the values and the time. */
export type RuntimeInnerPointAbstract<T extends unknown[]> = [...T, ...Modifier<T>[], TimeValue, ...Flags];
/** A list of keys that may hold bases and modifiers. */
export type RuntimeComplexPointsAbstract<T extends unknown[]> = RuntimeInnerPointAbstract<T>[];
/** Such keys, or just the values and modifiers for a constant. */
export type RuntimeRawPointsAbstract<T extends unknown[]> = RuntimeComplexPointsAbstract<T> | [...T, ...Modifier<T>[]];
/** Such raw points, or the name of a definition in the difficulty. */
export type RuntimeDifficultyPointsAbstract<T extends unknown[]> = RuntimeRawPointsAbstract<T> | string;

/** One key of one value, such as dissolve. */
export type InnerPointLinear = InnerPointAbstract<[number]>;
/** A list of keys of one value, such as dissolve. */
export type ComplexPointsLinear = ComplexPointsAbstract<[number]>;
/** Keys or a constant of one value, such as dissolve. */
export type RawPointsLinear = RawPointsAbstract<[number]>;
/** Keys, a constant or a definition's name for one value, such as dissolve. */
export type DifficultyPointsLinear = DifficultyPointsAbstract<[number]>;
/** One key of one value, such as dissolve. Bases and modifiers are allowed. */
export type RuntimeInnerPointLinear = RuntimeInnerPointAbstract<LinearValues>;
/** A list of keys of one value, such as dissolve. Bases and modifiers are allowed. */
export type RuntimeComplexPointsLinear = RuntimeComplexPointsAbstract<LinearValues>;
/** Keys or a constant of one value, such as dissolve. Bases and modifiers are allowed. */
export type RuntimeRawPointsLinear = RuntimeRawPointsAbstract<LinearValues>;
/** Keys, a constant or a definition's name for one value, such as dissolve. Bases and modifiers are allowed. */
export type RuntimeDifficultyPointsLinear = RuntimeDifficultyPointsAbstract<LinearValues>;

/** One key of three values, such as a position or a rotation. */
export type InnerPointVec3 = InnerPointAbstract<Vec3>;
/** A list of keys of three values, such as a position or a rotation. */
export type ComplexPointsVec3 = ComplexPointsAbstract<Vec3>;
/** Keys or a constant of three values, such as a position or a rotation. */
export type RawPointsVec3 = RawPointsAbstract<Vec3>;
/** Keys, a constant or a definition's name for three values, such as a position or a rotation. */
export type DifficultyPointsVec3 = DifficultyPointsAbstract<Vec3>;
/** One key of three values, such as a position or a rotation. Bases and modifiers are allowed. */
export type RuntimeInnerPointVec3 = RuntimeInnerPointAbstract<Vec3Values>;
/** A list of keys of three values, such as a position or a rotation. Bases and modifiers are allowed. */
export type RuntimeComplexPointsVec3 = RuntimeComplexPointsAbstract<Vec3Values>;
/** Keys or a constant of three values, such as a position or a rotation. Bases and modifiers are allowed. */
export type RuntimeRawPointsVec3 = RuntimeRawPointsAbstract<Vec3Values>;
/** Keys, a constant or a definition's name for three values, such as a position or a rotation. Bases and modifiers are allowed. */
export type RuntimeDifficultyPointsVec3 = RuntimeDifficultyPointsAbstract<Vec3Values>;

/** One key of four values, such as a colour. */
export type InnerPointVec4 = InnerPointAbstract<Vec4>;
/** A list of keys of four values, such as a colour. */
export type ComplexPointsVec4 = ComplexPointsAbstract<Vec4>;
/** Keys or a constant of four values, such as a colour. */
export type RawPointsVec4 = RawPointsAbstract<Vec4>;
/** Keys, a constant or a definition's name for four values, such as a colour. */
export type DifficultyPointsVec4 = DifficultyPointsAbstract<Vec4>;
/** One key of four values, such as a colour. Bases and modifiers are allowed. */
export type RuntimeInnerPointVec4 = RuntimeInnerPointAbstract<Vec4Values>;
/** A list of keys of four values, such as a colour. Bases and modifiers are allowed. */
export type RuntimeComplexPointsVec4 = RuntimeComplexPointsAbstract<Vec4Values>;
/** Keys or a constant of four values, such as a colour. Bases and modifiers are allowed. */
export type RuntimeRawPointsVec4 = RuntimeRawPointsAbstract<Vec4Values>;
/** Keys, a constant or a definition's name for four values, such as a colour. Bases and modifiers are allowed. */
export type RuntimeDifficultyPointsVec4 = RuntimeDifficultyPointsAbstract<Vec4Values>;

/** One key of one, three or four values, the same in every key. */
export type InnerPointAny = InnerPointLinear | InnerPointVec3 | InnerPointVec4;
/** A list of keys of one, three or four values, the same in every key. */
export type ComplexPointsAny = ComplexPointsLinear | ComplexPointsVec3 | ComplexPointsVec4;
/** Keys or a constant of one, three or four values, the same in every key. */
export type RawPointsAny = RawPointsLinear | RawPointsVec3 | RawPointsVec4;
/** Keys, a constant or a definition's name for one, three or four values, the same in every key. */
export type DifficultyPointsAny = DifficultyPointsLinear | DifficultyPointsVec3 | DifficultyPointsVec4;
/** One key of one, three or four values, the same in every key. Bases and modifiers are allowed. */
export type RuntimeInnerPointAny = RuntimeInnerPointLinear | RuntimeInnerPointVec3 | RuntimeInnerPointVec4;
/** A list of keys of one, three or four values, the same in every key. Bases and modifiers are allowed. */
export type RuntimeComplexPointsAny = RuntimeComplexPointsLinear | RuntimeComplexPointsVec3 | RuntimeComplexPointsVec4;
/** Keys or a constant of one, three or four values, the same in every key. Bases and modifiers are allowed. */
export type RuntimeRawPointsAny = RuntimeRawPointsLinear | RuntimeRawPointsVec3 | RuntimeRawPointsVec4;
/** Keys, a constant or a definition's name for one, three or four values, the same in every key. Bases and modifiers are allowed. */
export type RuntimeDifficultyPointsAny =
  RuntimeDifficultyPointsLinear | RuntimeDifficultyPointsVec3 | RuntimeDifficultyPointsVec4;

/** One key of any number of values. */
export type InnerPointBoundless = InnerPointAbstract<number[]>;
/** A list of keys of any number of values. */
export type ComplexPointsBoundless = ComplexPointsAbstract<number[]>;
/** Keys or a constant of any number of values. */
export type RawPointsBoundless = RawPointsAbstract<number[]>;
/** Keys, a constant or a definition's name for any number of values. */
export type DifficultyPointsBoundless = DifficultyPointsAbstract<number[]>;
/** One key of any number of values. Bases and modifiers are allowed. */
export type RuntimeInnerPointBoundless = [...BoundlessItem[], TimeValue, ...Flags];
/** A list of keys of any number of values. Bases and modifiers are allowed. */
export type RuntimeComplexPointsBoundless = RuntimeInnerPointBoundless[];
/** Keys or a constant of any number of values. Bases and modifiers are allowed. */
export type RuntimeRawPointsBoundless = RuntimeComplexPointsBoundless | BoundlessItem[];
/** Keys, a constant or a definition's name for any number of values. Bases and modifiers are allowed. */
export type RuntimeDifficultyPointsBoundless = RuntimeRawPointsBoundless | string;

/** Points as a file or a script holds them. They are checked when read, so parsed JSON needs no cast. */
export type PointsInput = string | readonly unknown[];
/** Named definitions, as in a difficulty's `pointDefinitions`. */
export type PointDefinitions = Readonly<Record<string, unknown>> | ReadonlyMap<string, unknown>;
/** Values of bases by name, such as `{ baseHeadPosition: [0, 1.7, 0] }`. Rotations are Euler degrees. */
export type BaseValues = Readonly<Record<string, ArrayLike<number>>>;
