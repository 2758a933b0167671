// Plays the layers of four characters into a sheet's first pose.
import { mul, ONES } from '../core/vectors';
import { blendNumbers, blendRotations } from './blend';
import { recordOf, timeInClip } from './clips';
import {
  CLIP_FLAGS,
  HEADER_REST_CLIP,
  IS_ADDITIVE,
  JOB_LAYERS,
  JOB_LOOP_FLAG,
  JOB_SHEET,
  JOB_TURNS,
  KIND_ARCS,
  LANES,
  LAYER_BYTES,
  LAYER_CLIPS,
  LAYER_SPANS,
  LAYER_TIMES,
  LAYER_WEIGHTS,
  NO_SECTION,
  SECTION_BYTES,
  SECTION_KIND,
  SECTION_POSE,
  SECTION_STARTS_BAND,
  SHEET_POSE_BYTES,
  SHEET_SECTIONS,
  SPAN_BYTES,
  SPAN_END,
  SPAN_SECTION,
  SPAN_SHARE,
  SPAN_START,
  VECTOR_BYTES,
} from './layout';
import { findPieces, findRows, startEntries } from './rows';
import { sampleRange } from './sample';

// What four characters play in one layer: a vector of clips, one of times within them, and one that is all ones where
// the clip is additive.
const PLAYING_TIMES = 16;
const PLAYING_IS_ADDITIVE = 32;
const PLAYING = memory.data(3 * VECTOR_BYTES, 16);
const SHARES = memory.data(VECTOR_BYTES, 16);
const BASE_CLIPS = memory.data(VECTOR_BYTES, 16);

/** Fills the spans of the first pose from four clips, none of them additive. */
function sampleSpans(rig: usize, sheet: usize, spans: usize, clips: usize): void {
  startEntries(rig, sheet, clips);
  let section = load<u32>(sheet, SHEET_SECTIONS);
  for (let span = spans; load<i32>(span, SPAN_SECTION) !== NO_SECTION; section += SECTION_BYTES) {
    const record = rig + section;
    if (load<u32>(record, SECTION_STARTS_BAND)) findRows(rig, PLAYING + PLAYING_TIMES);
    findPieces(rig, section);
    for (; load<u32>(span, SPAN_SECTION) === section; span += SPAN_BYTES) {
      const first = rig + load<u32>(record, SECTION_POSE);
      const start = rig + load<u32>(span, SPAN_START);
      sampleRange(load<i32>(record, SECTION_KIND), first, start, rig + load<u32>(span, SPAN_END));
    }
  }
}

// @inline
function blendSpan(rig: usize, sheet: usize, section: usize, span: usize, weights: v128): void {
  const kind = load<i32>(section, SECTION_KIND);
  const shift = load<usize>(sheet, SHEET_POSE_BYTES);
  const start = rig + load<u32>(span, SPAN_START);
  const bytes = load<usize>(span, SPAN_END) - load<usize>(span, SPAN_START);
  sampleRange(kind, rig + load<u32>(section, SECTION_POSE) + shift, start + shift, start + shift + bytes);
  v128.store(SHARES, mul(weights, v128.load32_splat(span, SPAN_SHARE)));
  if (kind >= KIND_ARCS) blendRotations(start, start + shift, bytes, SHARES, PLAYING + PLAYING_IS_ADDITIVE);
  else blendNumbers(start, start + shift, bytes, SHARES, PLAYING + PLAYING_IS_ADDITIVE);
}

/** Blends the clips of PLAYING into the spans of the first pose. */
function blendSpans(rig: usize, sheet: usize, spans: usize, weights: v128): void {
  startEntries(rig, sheet, PLAYING);
  let section = load<u32>(sheet, SHEET_SECTIONS);
  for (let span = spans; load<i32>(span, SPAN_SECTION) !== NO_SECTION; section += SECTION_BYTES) {
    if (load<u32>(rig + section, SECTION_STARTS_BAND)) findRows(rig, PLAYING + PLAYING_TIMES);
    // Where an additive clip has no entry, it changes nothing.
    const isIdle = v128.andnot(v128.load(PLAYING, PLAYING_IS_ADDITIVE), findPieces(rig, section));
    const inSection = v128.andnot(weights, isIdle);
    for (; load<u32>(span, SPAN_SECTION) === section; span += SPAN_BYTES) {
      if (v128.any_true(inSection)) blendSpan(rig, sheet, rig + section, span, inSection);
    }
  }
}

/** Plays PLAYING as a first layer. An additive clip adds to the rest pose there. */
function playFirst(rig: usize, sheet: usize, spans: usize): void {
  const isAdditive = v128.load(PLAYING, PLAYING_IS_ADDITIVE);
  v128.store(BASE_CLIPS, v128.bitselect(v128.load32_splat(rig, HEADER_REST_CLIP), v128.load(PLAYING), isAdditive));
  sampleSpans(rig, sheet, spans, BASE_CLIPS);
  if (v128.any_true(isAdditive)) blendSpans(rig, sheet, spans, v128.and(v128.load(ONES), isAdditive));
}

// @inline
function additiveBits(record: usize): i32 {
  return -(load<i32>(record, CLIP_FLAGS) & IS_ADDITIVE);
}

function loadPlaying(rig: usize, job: usize, layer: usize, first: u32, last: u32): void {
  for (let lane: u32 = 0; lane < u32(LANES); lane++) {
    const at = min(first + lane, last) * 4;
    const clip = load<u32>(load<usize>(layer, LAYER_CLIPS) + at);
    const time = load<f32>(load<usize>(layer, LAYER_TIMES) + at);
    const record = recordOf(rig, clip);
    store<u32>(PLAYING + lane * 4, clip);
    store<f32>(PLAYING + lane * 4, timeInClip(record, time, load<u32>(job, JOB_LOOP_FLAG)), PLAYING_TIMES);
    store<i32>(PLAYING + lane * 4, additiveBits(record), PLAYING_IS_ADDITIVE);
  }
}

/** The weights of four characters, held to 0..1. */
// @inline
export function loadWeights(layer: usize, first: u32, last: u32): v128 {
  const weights = load<usize>(layer, LAYER_WEIGHTS);
  const four = f32x4(
    load<f32>(weights + first * 4),
    load<f32>(weights + min(first + 1, last) * 4),
    load<f32>(weights + min(first + 2, last) * 4),
    load<f32>(weights + min(first + 3, last) * 4),
  );
  return f32x4.pmin(v128.load(ONES), f32x4.pmax(f32x4.splat(0), four));
}

/** Plays all layers for the characters from `first` on. Lanes past the character `last` repeat it. */
export function playLayers(rig: usize, job: usize, first: u32, last: u32): void {
  const sheet = rig + load<u32>(job, JOB_SHEET);
  const base = job + JOB_LAYERS;
  loadPlaying(rig, job, base, first, last);
  playFirst(rig, sheet, load<usize>(base, LAYER_SPANS));
  for (let layer = base + LAYER_BYTES; layer < job + load<u32>(job, JOB_TURNS); layer += LAYER_BYTES) {
    const weights = loadWeights(layer, first, last);
    if (!v128.any_true(weights)) continue;
    loadPlaying(rig, job, layer, first, last);
    blendSpans(rig, sheet, load<usize>(layer, LAYER_SPANS), weights);
  }
}

/** Plays one clip alone, at four times within it. */
export function playClip(rig: usize, job: usize, clip: u32, a: f32, b: f32, c: f32, d: f32): void {
  v128.store(PLAYING, i32x4.splat(clip));
  v128.store(PLAYING, f32x4(a, b, c, d), PLAYING_TIMES);
  v128.store(PLAYING, i32x4.splat(additiveBits(recordOf(rig, clip))), PLAYING_IS_ADDITIVE);
  playFirst(rig, rig + load<u32>(job, JOB_SHEET), load<usize>(job + JOB_LAYERS, LAYER_SPANS));
}
