//! One level of divide and conquer: from the eigenvalues and vectors of two halves of a real tridiagonal matrix, those
//! of the whole. shaders/linalg/merge/poles.wgsl explains the method. Each matrix of the batch is one such merge.

use std::ops::Range;

use super::{cost, launch};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::shaders::linalg::merge::{POLES, ROOTS, SORT, VECTORS, WEIGHTS};
use crate::shaders::linalg::{ANY_THREAD, TOTALS};

/// The terms of a sum over the poles that a thread should have.
const TERMS_EACH: u32 = 16;

pub struct Merge {
    /// Those of both halves, each in order. They are replaced by those of the whole.
    pub values: View,
    /// The eigenvectors of the first half, above those of the second.
    pub halves: View,
    /// The element that joins the halves.
    pub coupling: View,
}

impl Merge {
    /// Row j of `mixtures` gets how much of each vector of the first half there is in the `wanted` eigenvector j. The
    /// same for the second half follows below.
    pub fn run(&self, work: &mut Work, wanted: Range<u32>, mixtures: &View) -> Result {
        let View { dtype, rows: size, batch, .. } = self.values;
        let threads = work.tuning.threads;
        let poles = View::scratch(work, dtype, (3, size), batch.count)?;
        let places = View::scratch(work, Dtype::U32, (size, 1), batch.count)?;
        let offsets = View::scratch(work, dtype, (1, size), batch.count)?;
        let weights = View::scratch(work, dtype, (1, size), batch.count)?;
        launch("merge sort", dtype, threads, 1, &[&SORT])
            .scaled()
            .param("size", size)
            .read("values", &self.values, false)
            .read("halves", &self.halves, false)
            .read("coupling", &self.coupling, false)
            .write("poles", &poles, false)
            .write("places", &places, false)
            .run(work, size.div_ceil(threads).into(), cost(dtype, 32 * u64::from(threads)))?;

        let lanes = (size / TERMS_EACH).next_power_of_two().clamp(4, threads);
        let begin = |variant, kernel, items: &Range<u32>| {
            let mut launch = launch(variant, dtype, threads, 1, &[&ANY_THREAD, &TOTALS, &POLES, kernel]);
            launch.param("size", size).param("lanes", lanes).param("first", items.start).param("end", items.end);
            launch.scaled().with_hidden_zero().read("poles", &poles, false);
            launch
        };
        let groups = |items: &Range<u32>| (items.end - items.start).div_ceil(threads / lanes).into();
        let each_pass = cost(dtype, 2 * u64::from(threads / lanes * size + threads));
        let all = 0..size;
        begin("merge roots", &ROOTS, &all).write("offsets", &offsets, false).write("values", &self.values, false).run(
            work,
            groups(&all),
            u64::from(dtype.format().bits) * each_pass,
        )?;
        if wanted.is_empty() {
            return Ok(());
        }
        begin("merge weights", &WEIGHTS, &all).read("offsets", &offsets, false).write("weights", &weights, false).run(
            work,
            groups(&all),
            2 * each_pass,
        )?;
        begin("merge vectors", &VECTORS, &wanted)
            .read("offsets", &offsets, false)
            .read("weights", &weights, false)
            .read("places", &places, false)
            .write("vectors", mixtures, false)
            .run(work, groups(&wanted), 3 * each_pass)
    }
}
