//! Reads quantised weights from the rows that shaders/formats/blocks.wgsl describes.

use half::f16;

use super::elements::Elements;
use super::tiles::{Run, Tile};
use crate::array::Dtype;

/// The weights that are decoded together. They share a scale in every format.
const EIGHT: usize = 8;
/// The weights that share a scale, in all formats but Q6_K.
const RUN: usize = 32;

/// How many weights share a group of extras, the bits that a digit has among those, and the words of scales before them.
fn layout(dtype: Dtype) -> (usize, usize, usize) {
    match dtype {
        Dtype::Q8_0 | Dtype::Q4_0 => (64, 0, 1),
        Dtype::Q5_0 => (64, 1, 1),
        Dtype::Q4_1 => (32, 0, 1),
        Dtype::Q5_1 => (32, 1, 1),
        Dtype::Q4K => (256, 0, 5),
        Dtype::Q5K => (256, 1, 5),
        _ => (256, 2, 5),
    }
}

/// The step and the lowest value for the weight at `place` in its group. `extra` gives the group's words.
fn scale(dtype: Dtype, extra: impl Fn(usize) -> u32, place: usize) -> (f32, f32) {
    let (units, run) = ([extra(0) as u16, (extra(0) >> u16::BITS) as u16], place / RUN);
    let half = |which: usize| f16::from_bits(units[which]).to_f32();
    let centred = |step: f32, middle: f32| (step, step * -middle);
    // A multiple is a byte in which 128 stands for zero.
    let multiple = |byte: usize| f32::from(extra(1 + run / 2).to_le_bytes()[byte]) - 128.0;
    // See `unit_value` in shaders/formats/large_blocks.wgsl.
    let unit = |which: usize| f32::from_bits((u32::from(units[which]) << 13) + (96 << 23));
    match dtype {
        Dtype::Q8_0 => centred(half(run), 128.0),
        Dtype::Q4_0 => centred(half(run), 8.0),
        Dtype::Q5_0 => centred(half(run), 16.0),
        Dtype::Q4_1 | Dtype::Q5_1 => (half(0), half(1)),
        Dtype::Q4K | Dtype::Q5K => (unit(0) * multiple(run % 2), unit(1) * multiple(2 + run % 2)),
        _ => centred(f32::from_bits(extra(0)) * multiple(place / (RUN / 2) % 4), 32.0),
    }
}

/// The weights from column `first` of the row that has this origin.
fn eight(dtype: Dtype, words: Run<u32>, origin: usize, first: usize) -> [f32; EIGHT] {
    const LOW_HALVES: u32 = 0x0f0f_0f0f;
    const LOWEST_BITS: u32 = 0x0101_0101;
    let (length, high_bits, scales) = layout(dtype);
    let (group, place) = (first / length, first % length);
    let extra = |at: usize| words[origin - 1 - group * (scales + length * high_bits / 32) - at].get();
    // Each word of these has four digits.
    let fours = [0, 1].map(|half| {
        if dtype == Dtype::Q8_0 {
            return words[origin + first / 4 + half].get();
        }
        let (low, at) = (words[origin + first / EIGHT].get() >> (4 * half) & LOW_HALVES, place / EIGHT * high_bits);
        let high = if high_bits == 0 { 0 } else { extra(scales + at / 4) >> (at % 4 + 4 * half) };
        low | (high & (LOWEST_BITS * ((1 << high_bits) - 1))) << 4
    });
    let ((step, lowest), digits) = (scale(dtype, extra, place), fours.map(u32::to_le_bytes));
    std::array::from_fn(|at| f32::from(digits[at / 4][at % 4]) * step + lowest)
}

/// Gives `put` each weight of a tile, with its place in that.
pub fn load(weights: Elements, tile: Tile, put: &impl Fn(usize, f32)) {
    let (view, width) = (weights.view, tile.cols as usize);
    let is_turned = view.col_stride != 1;
    let (stored, row_stride, steps) =
        if is_turned { (tile.transposed(), view.col_stride, (1, width)) } else { (tile, view.row_stride, (width, 1)) };
    let wanted = stored.col as usize..(stored.col + stored.cols) as usize;
    for row in 0..stored.rows {
        let origin =
            view.origin + i64::from(tile.matrix) * view.batch.stride + i64::from(stored.row + row) * row_stride;
        for first in (wanted.start / EIGHT * EIGHT..wanted.end).step_by(EIGHT) {
            for (col, weight) in (first..).zip(eight(view.dtype, weights.all(), origin as usize, first)) {
                if wanted.contains(&col) {
                    put(row as usize * steps.0 + (col - wanted.start) * steps.1, weight);
                }
            }
        }
    }
}
