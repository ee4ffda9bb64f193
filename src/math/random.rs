//! Fills a row with random numbers, drops elements by chance, or draws a position.

use super::choosing::winners;
use super::expression::sources;
use crate::array::Dtype::F32;
use crate::array::View;
use crate::engine::Work;
use crate::error::Result;
use crate::kernels::Factor;
use crate::kernels::formula::{Input, read, scalar};
use crate::kernels::map::{Map, map};
use crate::shaders::formulas::dropout::{DROPOUT, DROPOUT_AND_MASK};
use crate::shaders::formulas::{RANDOM, random, sampling};

/// Uniform from 0 up to 1, or else standard normal. The seed has a low and a high word. If the low one is on the
/// GPU, it is moved on.
pub fn draw(work: &mut Work, is_normal: bool, [low, high]: &[Factor; 2], out: &View) -> Result {
    let turn = Factor::real(out.dtype, std::f64::consts::TAU);
    let (formula, cost) = match is_normal {
        true => (random::DRAW_NORMAL.writing([Input::Column, scalar(low), scalar(high), scalar(&turn)], [out]), 500),
        false => (random::DRAW_UNIFORM.writing([Input::Column, scalar(low), scalar(high)], [out]), 100),
    };
    let cost = if out.dtype.is_double() { 12 * cost } else { cost };
    Map::of_cost(out.dtype, cost, sources(out.dtype, is_normal)).run(work, formula)?;
    let Factor::OnGpu(seed) = low else { return Ok(()) };
    map(work, F32, sampling::NEXT_SEED.updating([], [seed]))
}

/// `mask` gets each element's factor. The seed is moved on.
pub fn dropout(work: &mut Work, x: &View, rate: &Factor, seed: &View, out: &View, mask: Option<&View>) -> Result {
    let inputs = [read(x), Input::Row, Input::Column, Input::Scalar(Factor::OnGpu(seed.clone())), scalar(rate)];
    let formula = match mask {
        Some(mask) => DROPOUT_AND_MASK.writing(inputs, [out, mask]),
        None => DROPOUT.writing(inputs, [out]),
    };
    Map::of_cost(F32, 100, const { &[&RANDOM] }).run(work, formula)?;
    map(work, F32, sampling::NEXT_SEED.updating([], [seed]))
}

/// Draws from softmax(logits / temperature), and moves the one element of `seed` on.
pub fn sample(work: &mut Work, logits: &View, temperature: &Factor, seed: &View, out: &View) -> Result {
    let noise = View::scratch(work, F32, logits.shape(), out.batch.count)?;
    let inputs = [Input::Row, Input::Column, Input::Scalar(Factor::OnGpu(seed.clone())), scalar(temperature)];
    map(work, F32, sampling::NOISE.writing(inputs, [&noise]))?;
    map(work, F32, sampling::NEXT_SEED.updating([], [seed]))?;
    winners(work, logits, &noise, out)
}
