//! Vectors.

use super::call::Call;
use super::routine::*;
use crate::array::Dtype::{self, C64, F64, U32};
use crate::array::View;
use crate::error::Result;
use crate::gpu::{Work, sources};
use crate::kernels::formula::{Arg, BLAS, Formula, MOVES, read, scalar, update, write};
use crate::kernels::map::{copy, map};
use crate::kernels::reduce::{Reduction, Terms, keep, reduce};

sources! {
    MAGNITUDES = "reductions/magnitudes.wgsl";
    LARGEST_MAGNITUDE = "reductions/largest_magnitude.wgsl";
    NORM = "reductions/norm.wgsl";
    SQUARES_F32 = "reductions/squares_f32.wgsl";
    SQUARES_F64 = "reductions/squares_f64.wgsl";
    WIDENED_PRODUCTS = "reductions/widened_products.wgsl";
}

const DOT: &[Param] = &[N, X.input(), Y.input(), Param::Answer("dot", |dtype| dtype)];

/// Applies a WGSL function to the scalars, and then to the vectors, which it replaces.
fn transform(work: &mut Work, call: &Call, function: &'static str) -> Result {
    let args: Vec<_> = call.scalars.iter().map(scalar).chain(call.arrays.iter().map(update)).collect();
    map(work, call.dtype, Formula::new(&BLAS, function, args))
}

fn row_with(x: &View, y: &View) -> Terms {
    Terms::with_vector(&x.transposed(), y)
}

fn dot(work: &mut Work, call: &Call, conjugated: bool) -> Result {
    let ([], [x, y, out]) = call.operands();
    reduce(work, Reduction::products(call.dtype), &row_with(&x.conjugated_if(conjugated), y), &Formula::store(out))
}

/// Reduces x, and stores what a function from the reduction's first file makes of the total.
fn summarise(work: &mut Work, call: &Call, reduction: Reduction, function: &'static str) -> Result {
    let ([], [x, out]) = call.operands();
    reduce(
        work,
        reduction,
        &Terms::of(&x.transposed()),
        &Formula::new(reduction.sources[0], function, [Arg::Value, write(out)]),
    )
}

pub static ROUTINES: &[Routine] = &[
    Routine {
        names: "sscal dscal cscal zscal",
        doc: doc!("Scales a vector: x ← αx. It always multiplies, so α = 0 leaves NaN where x is not finite."),
        params: &[N, ALPHA, X.forward().output()],
        idle: |call| !call.dtype.is_complex() && call.scalars[0].is(1.0),
        plan: |work, call| transform(work, call, "mul"),
    },
    Routine {
        names: "- - csscal zdscal",
        doc: doc!("Scales a complex vector by a real number: x ← αx."),
        params: &[N, REAL_ALPHA, X.forward().output()],
        idle: |call| call.scalars[0].is(1.0),
        plan: |work, call| transform(work, call, "mul_real"),
    },
    Routine {
        names: "sswap dswap cswap zswap",
        doc: doc!("Exchanges two vectors, bit for bit: x ↔ y."),
        params: &[N, X.output(), Y.output()],
        idle: never,
        plan: |work, call| {
            let (([], [x, y]), raw) = (call.operands(), call.dtype.raw());
            map(work, raw, Formula::new(&MOVES, "swapped", [update(&x.retyped(raw)), update(&y.retyped(raw))]))
        },
    },
    Routine {
        names: "scopy dcopy ccopy zcopy",
        doc: doc!("Copies a vector, bit for bit: y ← x."),
        params: &[N, X.input(), Y.output()],
        idle: never,
        plan: |work, call| copy(work, &call.arrays[0], &call.arrays[1]),
    },
    Routine {
        names: "saxpy daxpy caxpy zaxpy",
        doc: doc!("Adds a multiple of one vector to another: y ← αx + y."),
        params: &[N, ALPHA, X.input(), Y.output()],
        idle: alpha_is_zero,
        plan: |work, call| {
            let ([alpha], [x, y]) = call.operands();
            map(work, call.dtype, Formula::new(&BLAS, "axpy", [scalar(alpha), read(x), update(y)]))
        },
    },
    Routine {
        names: "srot drot csrot zdrot",
        doc: doc!("Applies a plane rotation: (x, y) ← (cx + sy, cy − sx)."),
        params: &[N, X.output(), Y.output(), Param::RealScalar("c"), Param::RealScalar("s")],
        idle: never,
        plan: |work, call| transform(work, call, "rotate"),
    },
    Routine {
        names: "srotm drotm",
        doc: doc!(
            "Applies a modified rotation: (x, y) ← (h11·x + h12·y, h21·x + h22·y), where param is [flag, h11, h21, h12, h22]. \
              Flag −1 uses all four; 0 takes h11 = h22 = 1; 1 takes h12 = 1 and h21 = −1; −2 does nothing."
        ),
        params: &[N, X.output(), Y.output(), Param::Rotation],
        idle: never,
        plan: |work, call| transform(work, call, "mix_pair"),
    },
    Routine {
        names: "sdot ddot cdotu zdotu",
        doc: doc!("The dot product Σ xᵢyᵢ."),
        params: DOT,
        idle: never,
        plan: |work, call| dot(work, call, false),
    },
    Routine {
        names: "- - cdotc zdotc",
        doc: doc!("The dot product Σ conj(xᵢ)·yᵢ."),
        params: DOT,
        idle: never,
        plan: |work, call| dot(work, call, true),
    },
    Routine {
        names: "dsdot",
        doc: doc!("The dot product Σ xᵢyᵢ of single-precision vectors, in double precision."),
        params: &[N, X.input(), Y.input(), Param::Answer("dot", |_| F64)],
        idle: never,
        plan: |work, call| {
            let ([], [x, y, out]) = call.operands();
            reduce(work, Reduction::sum(&WIDENED_PRODUCTS, F64), &row_with(x, y), &keep(out))
        },
    },
    Routine {
        names: "sdsdot",
        doc: doc!("sb + Σ xᵢyᵢ, summed in double precision and then rounded to single."),
        params: &[N, Param::Scalar("sb"), X.input(), Y.input(), Param::Answer("dot", |dtype| dtype)],
        idle: never,
        plan: |work, call| {
            let ([sb], [x, y, out]) = call.operands();
            let formula = Formula::new(&WIDENED_PRODUCTS, "narrowed_sum", [scalar(sb), Arg::Value, write(out)]);
            reduce(work, Reduction::sum(&WIDENED_PRODUCTS, F64), &row_with(x, y), &formula)
        },
    },
    Routine {
        names: "sasum dasum scasum dzasum",
        doc: doc!("The sum of magnitudes Σ |xᵢ|, where that of a complex number is |re| + |im|."),
        params: &[N, X.forward().input(), Param::Answer("asum", Dtype::real)],
        idle: never,
        plan: |work, call| {
            summarise(
                work,
                call,
                Reduction { sources: [&MAGNITUDES; 2], scalar: call.dtype, total: call.dtype.real() },
                "keep_total",
            )
        },
    },
    Routine {
        names: "snrm2 dnrm2 scnrm2 dznrm2",
        doc: doc!("The Euclidean norm, with no overflow or underflow on the way. It is NaN if any element is."),
        params: &[N, X.input(), Param::Answer("nrm2", Dtype::real)],
        idle: never,
        plan: |work, call| {
            let (squares, total) = if call.dtype.is_double() { (&SQUARES_F64, C64) } else { (&SQUARES_F32, F64) };
            summarise(work, call, Reduction { sources: [squares, &NORM], scalar: call.dtype, total }, "root")
        },
    },
    Routine {
        names: "isamax idamax icamax izamax",
        doc: doc!(
            "The first position of the largest magnitude, counting from 0, where that of a complex number is |re| + |im|. \
              NaN is skipped. With no elements it is −1, which is 2³² − 1 in `out`."
        ),
        params: &[N, X.forward().input(), Param::Answer("index", |_| U32)],
        idle: never,
        plan: |work, call| summarise(work, call, Reduction::merged(&LARGEST_MAGNITUDE, call.dtype, C64), "position"),
    },
];
