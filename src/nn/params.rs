//! The parameters that operations have in common, and the plans of those that work element by element.

pub use crate::call::prelude::*;
use crate::engine::Work;
use crate::error::Result;
use crate::kernels::formula::{Input, read, scalar};
use crate::kernels::map::map;
use crate::shaders::Function;

/// A vector or a matrix, of the same shape as the call's others.
pub const fn alike(name: &'static str) -> Param {
    array(name, rows(M, N))
}

/// The same, as m lines of n along the option `axis`.
pub const fn along_axis(name: &'static str) -> Param {
    array(name, lines(M, N))
}

pub const fn integers(name: &'static str, shape: Shape) -> Param {
    array(name, shape).of(Integers)
}

pub const X: Param = alike("x");
pub const GRAD: Param = alike("grad");
pub const OUT: Param = alike("out").in_place();
pub const EPSILON: Param = scalar_param("epsilon", Range::NotNegative).option_or(&1e-5);
pub const POSITIONS_OF_TOKENS: Param = integers("positions", vector(M));

fn input(value: &Value) -> Input {
    if let Value::Scalar(factor) = value { scalar(factor) } else { read(value.view()) }
}

/// out ← function(inputs), for each element. The inputs are arrays or scalars.
pub fn set<const INPUTS: usize>(
    work: &mut Work,
    out: &Value,
    function: &'static Function<INPUTS, 1>,
    inputs: [&Value; INPUTS],
) -> Result {
    map(work, out.dtype(), function.writing(inputs.map(input), [out.view()]))
}

/// outputs ← function(inputs, outputs), for each element.
pub fn update<const PARAMETERS: usize, const INPUTS: usize, const OUTPUTS: usize>(
    work: &mut Work,
    outputs: [&Value; OUTPUTS],
    function: &'static Function<PARAMETERS, OUTPUTS>,
    inputs: [&Value; INPUTS],
) -> Result {
    map(work, outputs[0].dtype(), function.updating(inputs.map(input), outputs.map(Value::view)))
}
