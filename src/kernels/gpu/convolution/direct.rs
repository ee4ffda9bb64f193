//! Launches shaders/convolution.wgsl.

use super::{CHANNEL, COLUMN, Convolution, ROW, SET};
use crate::array::{Dtype, Tensor, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Formula;
use crate::kernels::gpu::binder::{Launch, operation_cost};
use crate::kernels::reduce::{Reduction, Terms, reduce};
use crate::shaders::CONVOLUTION;
use crate::tuning::Choice;

/// The results that a thread has in f32, in a row that is long enough.
const RUN: u32 = 4;
const PACK: u32 = 4;
/// A sum is not cut into shorter pieces merely to fill the GPU.
const SHORTEST_PIECE: u64 = 256;
/// A term's loads and tests, in f32 operations.
const COST_OF_LOADS: u64 = 16;
/// A thread's three nested loops go round at most this many times for each term.
const LOOPS: u32 = 3;

fn has_packs_of_sets(x: &Tensor) -> bool {
    let is_whole = |(axis, &(size, stride)): (usize, &(u32, i64))| match axis {
        SET => size % PACK == 0 && stride == 1,
        _ => size == 1 || stride % i64::from(PACK) == 0,
    };
    x.axes.iter().enumerate().all(is_whole)
}

pub fn sum(work: &mut Work, &Convolution { x, filter, out, slides: [down, across] }: &Convolution) -> Result {
    let (scalar, threads, results, cols) = (out.dtype(), work.tuning.threads, out.len(), out.axes[COLUMN].0);
    let run = if scalar.is_double() || cols < 2 * RUN { 1 } else { RUN };
    let gap = cols.div_ceil(run);
    let pack = if scalar == Dtype::F32 && out.axes[CHANNEL].0 == 1 && has_packs_of_sets(x) { PACK } else { 1 };
    let groups = (results / u64::from(cols * pack) * u64::from(gap)).div_ceil(threads.into());

    let sizes = [COLUMN, CHANNEL, ROW].map(|axis| filter.axes[axis].0);
    let terms: u64 = sizes.iter().map(|&size| u64::from(size)).product();
    let to_fill =
        work.tuning.choose(Choice::ConvolutionPieces, (u64::from(work.tuning.profile.reduce_groups) / groups) as u32);
    let shortest = if work.tuning.is_forced(Choice::ConvolutionPieces) { 1 } else { SHORTEST_PIECE };
    let longest = work.tuning.longest_run() / if sizes[0] > 1 { 2 } else { LOOPS };
    let mut allowed = terms.div_ceil(to_fill.max(1).into()).max(shortest).min(longest.into()) as u32;
    let each = sizes.map(|size| {
        let each = size.min(allowed);
        allowed /= each;
        each
    });
    let pieces: u32 = sizes.iter().zip(each).map(|(size, each)| size.div_ceil(each)).product();

    let whole = out.start.arranged((1, results as u32), (0, 1));
    let sums = if pieces > 1 { &View::scratch(work, scalar, (pieces, whole.cols), 1)? } else { &whole };
    let (flat_x, flat_filter) = (x.as_memory(), filter.as_memory());
    let mut launch = Launch::new("convolution", scalar, pack, &[&CONVOLUTION]);
    let strides_of = |tensor: &Tensor| tensor.axes.iter().map(|(_, stride)| *stride as u32).collect();
    let lists: [(&[&'static str], Vec<u32>); 7] = [
        (&["pictures", "rows", "cols", "sets", "outputs"], out.shape()),
        (&["height", "width"], x.shape()[ROW..].into()),
        (&["x_picture", "x_row", "x_col", "x_set", "x_channel"], strides_of(x)),
        (&["filter_output", "filter_row", "filter_col", "filter_set", "filter_channel"], strides_of(filter)),
        (
            &["filter_cols", "channels", "filter_rows", "cols_each", "channels_each", "rows_each"],
            [sizes, each].concat(),
        ),
        (&["step_down", "dilation_down", "top"], vec![down.step, down.dilation, down.before]),
        (&["step_across", "dilation_across", "left"], vec![across.step, across.dilation, across.before]),
    ];
    for (names, values) in lists {
        names.iter().zip(values).for_each(|(name, value)| _ = launch.param(name, value));
    }
    let cost = u64::from(threads * run * pack)
        * u64::from(each.iter().product::<u32>())
        * (COST_OF_LOADS + operation_cost(scalar));
    launch
        .constant("THREADS", threads)
        .constant("RUN", run)
        .param("gap", gap)
        .param("groups_in_piece", groups as u32)
        .read("x", &flat_x, true)
        .read("weights", &flat_filter, false)
        .write("out", sums, true)
        .run(work, groups * u64::from(pieces), cost)?;
    if pieces == 1 {
        return Ok(());
    }
    reduce(work, Reduction::elements(scalar), &Terms::of(&sums.transposed()), &Formula::store(&whole.transposed()))
}
