//! The declarations as data, from which the build writes the JavaScript exports and their types.

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::blas::{LAYOUTS, trans_values};
use crate::array::Dtype;
use crate::blas::routine::{Param, Routine};

#[derive(Serialize)]
struct Signature {
    name: &'static str,
    doc: &'static str,
    group: String,
    /// The leading arguments of `Context::call`.
    id: [usize; 2],
    params: Vec<Parameter>,
}

#[derive(Serialize)]
struct Parameter {
    name: &'static str,
    /// One of: choice, size, scalar, vector, matrix, step, answer, layout.
    kind: &'static str,
    /// The values of a choice, or else the classes of array that its elements may have.
    values: Vec<&'static str>,
    written: bool,
}

fn blas_params(routine: &Routine, dtype: Dtype) -> Vec<Parameter> {
    let parameter =
        |name, kind, values: &[&'static str]| Parameter { name, kind, values: values.to_vec(), written: false };
    let class = [dtype.class()];
    let mut params = Vec::new();
    for param in routine.params {
        match param {
            Param::Trans(name) => params.push(parameter(*name, "choice", trans_values())),
            Param::Size(name) => params.push(parameter(name, "size", &[])),
            Param::Scalar(name) => params.push(parameter(name, "scalar", &class)),
            Param::Answer(key) => params.push(parameter(key, "answer", &class)),
            Param::Array(array) => {
                let kind = if array.is_vector() { "vector" } else { "matrix" };
                params.push(Parameter { written: array.written, ..parameter(array.name, kind, &class) });
                params.push(parameter(array.step, "step", &[]));
            }
        }
    }
    params.extend((routine.level() > 1).then(|| parameter("layout", "layout", &LAYOUTS)));
    params
}

#[wasm_bindgen]
pub fn signatures() -> Result<JsValue, JsValue> {
    let mut signatures = Vec::new();
    for (index, routine) in crate::blas::routines().enumerate() {
        for (precision, &(name, dtype)) in routine.names.iter().enumerate() {
            let (group, params) = (format!("Level {}", routine.level()), blas_params(routine, dtype));
            signatures.push(Signature { name, doc: routine.doc, group, id: [index, precision], params });
        }
    }
    Ok(serde_wasm_bindgen::to_value(&signatures)?)
}
