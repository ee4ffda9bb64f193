//! Lets tests reach what the layers below can do but no public export uses: a batch or a status in any
//! kernel, and formulas made at run time. None of this is in the package.

use wasm_bindgen::prelude::*;

use super::context::Context;
use crate::array::{Band, Banded};
use crate::call::prelude::*;
use crate::call::{Arguments, Values};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Factor;
use crate::kernels::formula::read;
use crate::kernels::map::map;
use crate::kernels::scan::scan;
use crate::kernels::{Formula, status};
use crate::math::products::herk;
use crate::math::solve::trsm;
use crate::math::{Side, sorting, vectors};

#[wasm_bindgen]
impl Context {
    /// From now on, each view of this buffer is a batch that repeats in `count` equal parts of it.
    #[wasm_bindgen(js_name = makeBatch)]
    pub fn make_batch(&self, buffer: u32, count: u32) {
        self.buffers.batch_counts.borrow_mut().insert(buffer, count);
        self.repeats.take();
    }

    /// From now on, every call obeys the status that is the only argument here, or none if that is absent.
    pub fn obey(&self, values: &Values, numbers: &[f64]) -> Result {
        let status = Arguments { values, numbers, buffers: &self.buffers }.get(0);
        let view = (!status.is_absent()).then(|| status.view("status")).transpose()?;
        self.status.replace(view.as_ref().map(Into::into));
        self.repeats.take();
        Ok(())
    }
}

fn weighted_sum(work: &mut Work, [out, terms]: &[Value; 2]) -> Result {
    let write = |recipe: &[u32]| {
        let parameters: Vec<_> = (0..recipe[0]).map(|at| format!("x{at}: f32")).collect();
        let products: Vec<_> = (0..recipe[0]).map(|at| format!("{}.0 * x{at}", at + 1)).collect();
        format!("fn generated({}) -> f32 {{ return {}; }}", parameters.join(", "), products.join(" + "))
    };
    let inputs: Vec<_> = terms.arrays().iter().map(|term| read(&term.view)).collect();
    map(work, out.dtype(), Formula::generated(vec![inputs.len() as u32], write, inputs, Some(out.view())))
}

fn cholesky_step(work: &mut Work, [a, order, status]: &[Value; 3]) -> Result {
    let (a, k) = (a.view(), order.size());
    ensure!(k <= a.rows, "k must be at most n");
    let rest = a.rows - k;
    let adjoint = Banded { view: a.block(0, 0, k, k).transposed().conjugated_if(true), band: Band::UPPER };
    let (panel, trailing) = (a.block(k, 0, rest, k), Banded { view: a.block(k, k, rest, rest), band: Band::LOWER });
    let real = |value| Factor::real(a.dtype.real(), value);
    status::unless_set(work, status.view(), &|work| {
        trsm(work, Side::Right, &Factor::real(a.dtype, 1.0), &adjoint, &panel)?;
        herk(work, &real(-1.0), &panel, &real(1.0), &trailing)
    })?;
    vectors::scale_by_real(work, &real(2.0), &a.block(0, a.cols - 1, 1, 1))
}

fn sort_and_accumulate(work: &mut Work, [x, out]: &[Value; 2]) -> Result {
    sorting::sort(work, x.view(), out.view())?;
    scan(work, out.view(), false, out.view())
}

const FLOATS: Dtypes = Dtypes::FLOATS;

pub static EXPORTS: &[Export] = &[
    export! {
        /// out = terms[0] + 2 · terms[1] + 3 · terms[2] + …, by a formula that is written for the list.
        "weightedSum",
        [array("out", vector(N)).written().or_on_host(), array("terms", vector(N)).listed()],
        weighted_sum
    },
    export! {
        /// Given the factor of A's first k × k block, updates the rest of its lower triangle, unless status is set.
        /// Whatever that is, it then doubles the top right element.
        "choleskyStep",
        [
            array("A", matrix(N, N)).stored(FLOATS).written(),
            size("k", K),
            array("status", Shape::Single("one word")).of(Integers)
        ],
        cholesky_step
    },
    export! {
        /// The running sums of each row of x, once it is sorted.
        "sortAndAccumulate",
        [array("x", matrix(M, N)).stored(FLOATS), array("out", matrix(M, N)).written()],
        sort_and_accumulate
    },
];
