//! The formulas that serve every type: those of BLAS, and plain arithmetic. The WGSL functions of the same names describe them.

use super::mapping::{Function, apply};
use super::random::{normal, uniform};
use super::scalar::Scalar;

/// As BLAS requires, α = 0 gives 0 even if x is NaN.
fn weigh<T: Scalar>(alpha: T, x: T) -> T {
    match (alpha.is_zero(), alpha.is_one()) {
        (true, _) => T::zero(),
        (_, true) => x,
        _ => alpha * x,
    }
}

fn weigh_by_real<T: Scalar>(alpha: T, x: T) -> T {
    if alpha.is_zero() { T::zero() } else { x.times_real(alpha) }
}

/// kept + term, unless α is 0
fn unless_zero<T: Scalar>(alpha: T, term: T, kept: T) -> T {
    if alpha.is_zero() { kept } else { term + kept }
}

fn blend<T: Scalar>([alpha, x, beta, y]: [T; 4]) -> [T; 1] {
    [unless_zero(alpha, weigh(alpha, x), weigh(beta, y))]
}

fn mix<T: Scalar>([h11, h21, h12, h22, x, y]: [T; 6]) -> [T; 2] {
    [x.times_real(h11) + y.times_real(h12), x.times_real(h21) + y.times_real(h22)]
}

fn conjugate_rank_one<T: Scalar>([alpha, x, y, a]: [T; 4]) -> [T; 1] {
    [unless_zero(alpha, alpha * x * y.conjugate(), a)]
}

macro_rules! table {
    ($name:expr; $($($known:literal)|+ $(if $is_needed:expr)? => $function:expr,)+) => {
        match $name {
            $($($known)|+ $(if $is_needed)? => Some(|inputs, outputs| apply(inputs, outputs, $function)),)+
            _ => None,
        }
    };
}
pub(super) use table;

pub fn named<T: Scalar>(name: &str) -> Option<Function<T>> {
    // Leaving out what a type never needs keeps the download small.
    let is_complex = T::DTYPE.is_complex();
    table! { name;
        "same" => |[x]| [x],
        "swapped" => |[x, y]| [y, x],
        "sum_of" if !is_complex => |[a, b]| [a + b],
        "difference" if !is_complex => |[a, b]| [a - b],
        "quotient" if !is_complex => |[a, b]| [a / b],
        "product" => |[a, b]| [a * b],
        "product_with_real" if is_complex => |[real, x]| [x.times_real(real)],
        "weigh" => |[alpha, x]| [weigh(alpha, x)],
        "unless_zero" => |[alpha, x]| [if alpha.is_zero() { T::zero() } else { x }],
        "axpy" | "f64_axpy" => |[alpha, x, y]| [unless_zero(alpha, alpha * x, y)],
        "blend" => blend,
        "blend_by_conjugate" if is_complex => |[alpha, x, beta, y]| blend([alpha.conjugate(), x, beta, y]),
        "blend_by_real_beta" if is_complex => |[alpha, x, beta, y]| [weigh(alpha, x) + weigh_by_real(beta, y)],
        "blend_by_reals" if is_complex => |[alpha, x, beta, y]| [weigh_by_real(alpha, x) + weigh_by_real(beta, y)],
        "mix_pair" if !is_complex => mix,
        "rotate" => |[c, s, x, y]| mix([c, -s, s, c, x, y]),
        "rank_one" => |[alpha, x, y, a]| [unless_zero(alpha, alpha * x * y, a)],
        "conjugate_rank_one" if is_complex => conjugate_rank_one,
        "own_rank_one" => |[alpha, xi, xj, a]| [unless_zero(alpha, xi.times_real(alpha) * xj.conjugate(), a)],
        "rank_two" => |[alpha, xi, yi, xj, yj, a]| {
            conjugate_rank_one([alpha.conjugate(), yi, xj, conjugate_rank_one([alpha, xi, yj, a])[0]])
        },
        "draw_uniform" if !is_complex => |[place, low, high]| [uniform([place, low, high], 0)],
        "draw_normal" if !is_complex => |[place, low, high, turn]| [normal([place, low, high], turn)],
    }
}
