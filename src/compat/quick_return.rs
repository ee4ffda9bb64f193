//! Calls that have nothing to do. As in wgblas, they return the caller's own host arrays, and not copies.

use js_sys::{Object, Uint8Array};
use wasm_bindgen::JsValue;

use super::arrays::Given;
use super::routine::Quirks;
use crate::array::Dtype;
use crate::call::{Absent, Call, Size, Value, outcome};
use crate::error::Result;
use crate::kernels::Factor;

/// The call's scalars, in the order of its declaration.
pub fn scalars<'a>(call: &'a Call) -> impl Iterator<Item = &'a Factor> {
    call.values.iter().filter_map(|value| if let Value::Scalar(factor) = value { Some(factor) } else { None })
}

/// α is the first scalar of every routine that has one, and β the second.
pub fn alpha_is(call: &Call, value: f64) -> bool {
    scalars(call).next().is_some_and(|alpha| alpha.is(value))
}

pub fn alpha_is_zero(call: &Call) -> bool {
    alpha_is(call, 0.0)
}

/// There is no product, and β = 1. wgblas returns a fresh array even then in its f32 routines, so ours do too.
pub fn keeps_output(call: &Call) -> bool {
    let has_no_terms = call.values.iter().flat_map(Value::arrays).next().is_some_and(|a| a.view.is_empty());
    call.dtype != Dtype::F32
        && (alpha_is_zero(call) || has_no_terms)
        && scalars(call).nth(1).is_some_and(|beta| beta.is(1.0))
}

/// Whether the problem has no elements. Some routines check their matrix even then.
pub fn is_empty(quirks: &Quirks, call: &Call, arrays: &[Given]) -> Result<bool> {
    let has_none = [Size::M, Size::N, Size::BatchCount].iter().any(|&size| call.sizes.get(size) == Some(0));
    for given in arrays.iter().filter(|given| has_none && given.form.has_lines()) {
        if quirks.checks_ld_when_empty {
            given.check_leading_dimension(quirks, &call.sizes)?;
        }
        if quirks.checks_matrix_when_empty {
            given.check_gpu_matrix()?;
        }
    }
    Ok(has_none)
}

/// What such a call resolves to; or nothing, if its answer must be read from or written to the GPU.
pub fn result(quirks: &Quirks, call: &Call, arrays: &[Given]) -> Option<JsValue> {
    let (result, values) = (Object::new(), call.args.values);
    for given in arrays.iter().filter(|given| given.param.is_written() && given.gpu.is_none()) {
        outcome::set(&result, given.param.name, &values.value(given.argument.at));
    }
    for (param, value) in call.params() {
        let Absent::Returned(key) = param.absent else { continue };
        let bits = (quirks.empty_answer)(call).filter(|_| value.is_absent())?;
        let bytes = Uint8Array::from(bits.map(u32::to_le_bytes).as_flattened());
        let reader = values.number_reader(param.dtype(call.dtype) as u32);
        outcome::set(&result, key, &reader.call1(&JsValue::UNDEFINED, &bytes).ok()?);
    }
    Some(result.into())
}
