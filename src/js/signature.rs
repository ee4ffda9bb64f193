//! The declarations as data, from which the build writes the JavaScript exports, their types and
//! the reference. Only the feature `signatures` has this, which keeps its text out of the package.

use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::argument::WORDS;
use super::blas::parse::{LAYOUT, choice_of, words};
use crate::array::Dtype;
use crate::blas::routine::{self, PRECISIONS, Param, Routine};
use crate::gpu::Choice;
use crate::nn::operation::{Kind, Operation, Place};

#[derive(Serialize)]
struct Signatures {
    words: [&'static str; WORDS.len()],
    routines: Vec<Signature>,
    operations: Vec<Signature>,
    /// Each choice that can be forced, with values to try.
    choices: Vec<(&'static str, &'static [u32])>,
}

#[derive(Serialize)]
struct Signature {
    name: &'static str,
    doc: &'static str,
    /// The BLAS level, or else 0.
    level: u32,
    /// For `Context::routine` or `Context::operation`.
    id: usize,
    params: Vec<Parameter>,
}

#[derive(Default, Serialize)]
struct Parameter {
    name: &'static str,
    /// One of: choice, number, flag, axis, scalar, host, vector, matrix, array, answer.
    kind: &'static str,
    /// The values of a choice, or else the classes of array that its elements may have.
    values: Vec<&'static str>,
    written: bool,
    listed: bool,
    optional: bool,
    named: bool,
}

fn parameter(name: &'static str, kind: &'static str, types: &[Dtype]) -> Parameter {
    Parameter { name, kind, values: types.iter().map(|dtype| dtype.class()).collect(), ..Parameter::default() }
}

fn routine_params(routine: &Routine, dtype: Dtype) -> Vec<Parameter> {
    let choice = |choice| Parameter { values: words(choice), ..parameter(choice.0, "choice", &[]) };
    let mut params = Vec::new();
    for param in routine.params {
        match param {
            Param::Size(name) => params.push(parameter(name, "number", &[])),
            Param::Scalar(name) => params.push(parameter(name, "scalar", &[dtype])),
            Param::RealScalar(name) => params.push(parameter(name, "scalar", &[dtype.real()])),
            Param::Rotation => params.push(parameter("param", "host", &[dtype])),
            Param::Answer(key, type_of) => params.push(parameter(key, "answer", &[type_of(dtype)])),
            Param::Array(array) => {
                let kind = if array.is_matrix() { "matrix" } else { "vector" };
                params.push(Parameter { written: array.written, ..parameter(array.name, kind, &[dtype]) });
                params.extend((array.kind != routine::Kind::Packed).then(|| parameter(array.step, "number", &[])));
                if let routine::Kind::Batch(stride) = array.kind {
                    params.push(parameter(stride, "number", &[]));
                }
            }
            option => params.extend(choice_of(option, dtype).map(choice)),
        }
    }
    params.extend((routine.level() > 1).then(|| Parameter { optional: true, ..choice(LAYOUT) }));
    params
}

fn operation_params(operation: &Operation) -> Vec<Parameter> {
    let computed: Vec<_> = operation.params[0].types.iter().map(|dtype| dtype.computed()).collect();
    let describe = |param: &crate::nn::operation::Param| {
        let (kind, types) = match param.kind {
            Kind::Array => ("array", param.types),
            Kind::Vector => ("vector", param.types),
            Kind::Matrix => ("matrix", param.types),
            Kind::Factor | Kind::Element => ("scalar", &computed[..]),
            Kind::Whole => ("number", param.types),
            Kind::Flag => ("flag", param.types),
            Kind::Axis => ("axis", param.types),
        };
        let (optional, named) = (param.place != Place::Required, param.place == Place::Named);
        Parameter {
            written: param.written,
            listed: param.listed,
            optional,
            named,
            ..parameter(param.name, kind, types)
        }
    };
    operation.params.iter().map(describe).collect()
}

#[wasm_bindgen]
pub fn signatures() -> Result<JsValue, JsValue> {
    let mut routines = Vec::new();
    for (index, routine) in crate::blas::routines().enumerate() {
        for (precision, dtype) in PRECISIONS.into_iter().enumerate() {
            let Some(name) = routine.name(precision) else { continue };
            let (level, params) = (routine.level(), routine_params(routine, dtype));
            routines.push(Signature { name, doc: routine.doc, level, id: 4 * index + precision, params });
        }
    }
    let operations = crate::nn::operations()
        .enumerate()
        .map(|(id, operation)| Signature {
            name: operation.name,
            doc: operation.doc,
            level: 0,
            id,
            params: operation_params(operation),
        })
        .collect();
    let choices = Choice::NAMES.iter().copied().zip(Choice::SAMPLES.iter().copied()).collect();
    Ok(serde_wasm_bindgen::to_value(&Signatures { words: WORDS, routines, operations, choices })?)
}
