//! Makes tables of roots of unity. They are made anew for each call, which takes one short dispatch and keeps no memory.

use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::gpu::binder::{Launch, operation_cost};
use crate::kernels::lengths::{LARGEST_RADIX, RADIX_BITS};
use crate::shaders::elementary::{F64_CONSTANTS, LONG};
use crate::shaders::expressions;
use crate::shaders::fourier::{F32, F64, ROOTS, TABLE};
use crate::shaders::scalar::{CIRCLE, TURN_BITS, TURNS};

const THREADS: u32 = 64;
/// A root costs about as much as this many complex products.
const PRODUCTS_IN_ROOT: u64 = 16;

/// Gives a kernel what shaders/fourier/roots.wgsl needs.
pub fn with_roots<'a, 'b>(
    launch: &'b mut Launch<'a>,
    scalar: Dtype,
    period: u32,
    radices: &[u32],
) -> &'b mut Launch<'a> {
    // Long division of 2⁹⁶ − 1, from its highest word. One more than that quotient is 2⁹⁶ / period, rounded up.
    let (mut step, mut rest) = (0u128, 0u64);
    for _ in 0..3 {
        let dividend = rest << u32::BITS | u64::from(u32::MAX);
        (step, rest) = (step << u32::BITS | u128::from(dividend / u64::from(period)), dividend % u64::from(period));
    }
    step += 1;
    launch
        .include(if scalar.is_double() {
            const { &[&F64, &LONG, &F64_CONSTANTS] }
        } else {
            const { &[&F32, &CIRCLE, &expressions::F32] }
        })
        .include(&[&ROOTS, &TURNS, &TURN_BITS])
        .with_hidden_zero()
        .constant("RADIX_BITS", RADIX_BITS)
        .param("radices", packed(radices))
        .param("step_low", step as u32)
        .param("step_middle", (step >> u32::BITS) as u32)
        .param("step_high", (step >> u64::BITS) as u32)
}

pub fn packed(radices: &[u32]) -> u32 {
    radices.iter().rev().fold(0, |word, radix| word << RADIX_BITS | radix)
}

fn table(work: &mut Work, scalar: Dtype, shape: (u32, u32), period: u32, radices: &[u32]) -> Result<View> {
    let table = View::scratch(work, scalar, shape, 1)?;
    with_roots(&mut Launch::new("fourier table", scalar, 1, &[&TABLE]), scalar, period, radices)
        .constant("THREADS", THREADS)
        .param("rows", shape.0)
        .param("cols", shape.1)
        .param("period", period)
        .write("table", &table, false)
        .run(
            work,
            table.len().div_ceil(THREADS.into()),
            u64::from(THREADS) * PRODUCTS_IN_ROOT * operation_cost(scalar),
        )?;
    Ok(table)
}

/// For the stages of one pass.
pub fn twiddles(work: &mut Work, scalar: Dtype, radices: &[u32]) -> Result<View> {
    let length = radices.iter().product();
    table(work, scalar, (radices.len() as u32, length + LARGEST_RADIX), length, radices)
}

/// exp(-πik²/n) for k between -n and n, round a row of `padded`.
pub fn chirp(work: &mut Work, scalar: Dtype, n: u32, padded: u32) -> Result<View> {
    table(work, scalar, (1, padded), 2 * n, &[])
}
