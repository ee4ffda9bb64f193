//! Describes the declarations and tables as data. From that the build writes JavaScript's exports, their types
//! and doc comments, and its tables of element types and argument kinds.

use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::array::{Dtype, Dtypes, Storage};
use crate::call::prelude::Classes;
use crate::call::{Absent, Class, Kind, LEAVES, Param, Word};
use crate::compat::{Form, LAYOUT, LEVELS, PRECISIONS, Routine};
use crate::js::exports::{Edge, Entry, entry};
use crate::math::expression::OPERATIONS;
use crate::primitives::Derivative;
use crate::tuning::{Choice, Profile};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Signatures {
    words: &'static [&'static str],
    kinds: Vec<String>,
    element_types: Vec<ElementType>,
    routines: Vec<Signature>,
    lapack: Vec<Signature>,
    operations: Vec<Signature>,
    trials: Vec<Signature>,
    primitives: Vec<PrimitiveSignature>,
    /// What an expression's steps may be, in the order of their codes, each with its number of operands.
    steps: Vec<(&'static str, usize)>,
    /// Each choice that can be forced, with values to try.
    choices: Vec<(&'static str, &'static [u32])>,
    /// Each field of a profile, with its least and greatest values.
    profile_fields: &'static [(&'static str, u32, u32)],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ElementType {
    code: u32,
    name: &'static str,
    short_name: &'static str,
    bits: u32,
    /// For a complex type, the name of its parts'.
    parts: Option<&'static str>,
    /// For a quantised one, the weights and the bytes in a block of a GGUF file.
    block: Option<(u32, u32)>,
}

#[derive(Serialize)]
struct Signature {
    name: &'static str,
    doc: &'static str,
    /// The BLAS level, 4 for LAPACK, or else 0.
    level: usize,
    /// For `Context::call`.
    id: usize,
    params: Vec<Parameter>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PrimitiveSignature {
    name: &'static str,
    doc: &'static str,
    id: usize,
    params: Vec<&'static str>,
    /// The places of its results among those.
    results: Vec<usize>,
    derivative: Derivative,
}

#[derive(Default, Serialize)]
struct Parameter {
    name: String,
    /// One of: choice, number, flag, axis, scalar, host, vector, matrix, array.
    kind: &'static str,
    /// The values of a choice, or else the names of the element types that it may have.
    values: Vec<&'static str>,
    written: bool,
    /// Whether it may be a host array.
    host: bool,
    listed: bool,
    optional: bool,
    named: bool,
    /// For a number that the call returns if no GPU array is given for it: its key in the result.
    result: Option<&'static str>,
}

/// `dtypes` are the types that the call may compute in.
fn parameter(param: &Param, dtypes: Dtypes) -> Parameter {
    let accepted =
        Dtype::ALL.iter().copied().filter(|&own| dtypes.iter().any(|call| param.accepted(call).contains(own)));
    let types = accepted.map(Dtype::name).collect();
    let (kind, values) = match param.kind {
        Kind::Array(shape) => match shape.classes() {
            Classes::Vector => ("vector", types),
            Classes::Matrix => ("matrix", types),
            Classes::Either => ("array", types),
        },
        Kind::Scalar(_) => ("scalar", types),
        Kind::Numbers(_) => ("host", types),
        Kind::Size(_) => ("number", Vec::new()),
        Kind::Word(words) => {
            ("choice", dtypes.iter().take(1).flat_map(|call| Word::offered(words, call)).map(Word::text).collect())
        }
        Kind::Flag => ("flag", Vec::new()),
        Kind::Axis => ("axis", Vec::new()),
        Kind::Operand | Kind::Expression | Kind::Number(_) | Kind::Dtype | Kind::Error | Kind::Text => {
            unreachable!("only primitives have these")
        }
    };
    Parameter {
        name: param.name.into(),
        kind,
        values,
        written: param.is_written(),
        host: param.may_be_on_host,
        listed: param.listed,
        optional: !matches!(param.absent, Absent::Refused),
        named: param.named,
        result: if let Absent::Returned(key) = param.absent { Some(key) } else { None },
    }
}

/// What a caller of BLAS passes: the declared parameters, with the adapter's among them.
fn routine_parameters(routine: &Routine, dtypes: Dtypes) -> Vec<Parameter> {
    let number = |name| Parameter { name, kind: "number", ..Parameter::default() };
    let mut all = Vec::new();
    for param in routine.export.params() {
        let Some(form) = Form::of(param, &routine.quirks) else {
            all.push(parameter(param, dtypes));
            continue;
        };
        all.push(Parameter {
            kind: if form.is_gpu_matrix() { "matrix" } else { "vector" },
            ..parameter(param, dtypes)
        });
        all.extend(form.has_step().then(|| number(form.step_name(param.name))));
        all.extend((form == Form::Batch).then(|| number(format!("stride{}", param.name))));
    }
    let layout = Param { absent: Absent::Allowed, ..crate::call::prelude::word("layout", LAYOUT) };
    all.extend(routine.quirks.takes_layout.then(|| parameter(&layout, dtypes)));
    all
}

/// One for each of the export's names.
fn describe(place: usize, (export, edge): Entry) -> impl Iterator<Item = Signature> {
    let adapter = if let Edge::Blas(routine) = edge { Some(routine) } else { None };
    let names = export.names.split(' ').zip(PRECISIONS).enumerate().filter(|(_, (name, _))| *name != "-");
    names.map(move |(precision, (name, dtype))| {
        let dtypes =
            export.params()[0].accepted(dtype).iter().fold(Dtypes::NONE, |all, first| all.and(first.computed()));
        let has = |routines: &&[Routine]| {
            adapter.is_some_and(|own| routines.as_ptr_range().contains(&std::ptr::from_ref(own)))
        };
        Signature {
            name,
            doc: export.doc,
            level: LEVELS.iter().position(has).map_or(0, |at| at + 1),
            id: place * PRECISIONS.len() + precision,
            params: match adapter {
                Some(routine) => routine_parameters(routine, dtypes),
                None => export.params().iter().map(|param| parameter(param, dtypes)).collect(),
            },
        }
    })
}

fn element_type(dtype: Dtype) -> Option<ElementType> {
    let format = dtype.format();
    let block = match format.storage {
        Storage::Internal => return None,
        _ if dtype == Dtype::Byte => return None,
        Storage::Blocks { stored, .. } => Some(stored),
        Storage::Words | Storage::Narrow { .. } => None,
    };
    let parts = dtype.is_complex().then(|| dtype.real().name());
    Some(ElementType {
        code: dtype as u32,
        name: format.name,
        short_name: format.short_name,
        bits: format.bits,
        parts,
        block,
    })
}

#[wasm_bindgen]
pub fn signatures() -> Result<JsValue, JsValue> {
    let mut all = Signatures {
        words: Word::TEXTS,
        kinds: Class::ALL.iter().map(|class| format!("{class:?}").to_lowercase()).collect(),
        element_types: Dtype::ALL.iter().copied().filter_map(element_type).collect(),
        choices: Choice::NAMES.iter().copied().zip(Choice::SAMPLES.iter().copied()).collect(),
        profile_fields: Profile::FIELDS,
        steps: LEAVES
            .map(|name| (name, 0))
            .into_iter()
            .chain(OPERATIONS.iter().map(|one| (one.name, one.arity)))
            .collect(),
        ..Signatures::default()
    };
    let entries = || (0..).map_while(entry);
    let first_trial = entries().count() - super::trials::EXPORTS.len();
    for (place, entry) in entries().enumerate() {
        let list = match entry.1 {
            Edge::Primitive(primitive) => {
                all.primitives.push(PrimitiveSignature {
                    name: entry.0.names,
                    doc: entry.0.doc,
                    id: place * PRECISIONS.len(),
                    params: entry.0.params().iter().map(|param| param.name).collect(),
                    results: (0..entry.0.params().len())
                        .filter(|&at| matches!(entry.0.params()[at].absent, Absent::Made))
                        .collect(),
                    derivative: primitive.derivative,
                });
                continue;
            }
            Edge::Blas(_) if describe(place, entry).any(|signature| signature.level == 4) => &mut all.lapack,
            Edge::Blas(_) => &mut all.routines,
            Edge::Operation if place < first_trial => &mut all.operations,
            Edge::Operation => &mut all.trials,
        };
        list.extend(describe(place, entry));
    }
    Ok(serde_wasm_bindgen::to_value(&all)?)
}
