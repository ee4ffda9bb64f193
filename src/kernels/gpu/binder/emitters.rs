//! Writes the functions that load a formula's arguments and call it: `emit` and `emit_pack`, which store its results, and
//! the loads of a computed operand, which return them.

use std::fmt::Write;

use super::slot::Name;
use super::types;
use crate::array::Dtype;
use crate::kernels::formula::{Formula, Input};

/// Each argument's name, and where it comes from. An output that is updated has no `Input`.
fn arguments(formula: &Formula) -> impl Iterator<Item = (Name, Option<&Input>)> {
    let updated = if formula.updates { formula.outputs.len() } else { 0 };
    let inputs = formula.inputs.iter().enumerate().map(|(at, input)| (Name::Input(at), Some(input)));
    inputs.chain((0..updated).map(|at| (Name::Output(at), None)))
}

/// `argument` gives the expression for each.
fn call(formula: &Formula, argument: &dyn Fn(Name, Option<&Input>) -> String) -> String {
    let arguments: Vec<_> = arguments(formula).map(|(name, input)| argument(name, input)).collect();
    format!("{}({})", formula.code.name(), arguments.join(", "))
}

/// Each output's name, and what picks its own out of the function's result.
fn outputs(formula: &Formula) -> impl Iterator<Item = (Name, String)> {
    let count = formula.outputs.len();
    (0..count).map(move |at| (Name::Output(at), if count == 1 { String::new() } else { format!("[{at}]") }))
}

fn emit(formula: &Formula) -> String {
    let result = call(formula, &|name, input| match input {
        Some(Input::Value) => "value".into(),
        Some(Input::Held) => "held[0]".into(),
        Some(Input::Row) => "i".into(),
        Some(Input::Column) => "j".into(),
        Some(Input::Scalar(_) | Input::Hole(..)) => format!("load_{name}(0u, 0u)"),
        Some(Input::Read(_)) | None => format!("load_{name}(i, j)"),
    });
    let mut text = format!("fn emit(i: u32, j: u32, value: Value) {{\n  let result = {result};\n");
    for (name, part) in outputs(formula) {
        _ = writeln!(text, "  store_{name}(i, j, result{part});");
    }
    text + "}\n"
}

fn emit_pack(formula: &Formula, pack: u32) -> String {
    let mut text = String::from("fn emit_pack(i: u32, j: u32, gap: u32, values: Values) {\n");
    // All loads come before any store, so that the GPU can wait for them together.
    for (name, input) in arguments(formula) {
        _ = match input {
            Some(Input::Scalar(_) | Input::Hole(..)) => writeln!(text, "  let {name} = load_{name}(0u, 0u);"),
            Some(Input::Read(_)) | None => writeln!(text, "  let {name} = load_pack_{name}(i, j, gap);"),
            _ => Ok(()),
        };
    }
    for k in 0..pack {
        let result = call(formula, &|name, input| match input {
            Some(Input::Value) => format!("values[{k}]"),
            Some(Input::Held) => format!("held[{k}]"),
            Some(Input::Row) => "i".into(),
            Some(Input::Column) => format!("j + {k}u * gap"),
            Some(Input::Scalar(_) | Input::Hole(..)) => name.to_string(),
            Some(Input::Read(_)) | None => format!("{name}[{k}]"),
        });
        _ = writeln!(text, "  let result{k} = {result};");
    }
    for (name, part) in outputs(formula) {
        let results: Vec<_> = (0..pack).map(|k| format!("result{k}{part}")).collect();
        _ = writeln!(text, "  store_pack_{name}(i, j, gap, Pack_{name}({}));", results.join(", "));
    }
    text + "}\n"
}

/// `value` is the type of what the kernel computes for each element.
pub fn of(formula: &Formula, value: Dtype, pack: u32) -> String {
    let types = format!("alias Value = {};\nalias Values = {};\n", value.format().wgsl, types::pack(value, pack));
    types + &emit(formula) + &emit_pack(formula, pack)
}

/// The accessors of an operand of type `dtype` whose elements a formula computes from arrays and scalars.
pub fn of_computed(name: &str, formula: &Formula, dtype: Dtype, pack: u32) -> String {
    let (mut singles, mut loads) = (Vec::new(), String::new());
    for (at, input) in formula.inputs.iter().enumerate() {
        let own = Name::Ingredient(at);
        let is_array = matches!(input, Input::Read(_));
        let load = if is_array { format!("load_pack_{own}(i, j, gap)") } else { format!("load_{own}(0u, 0u)") };
        _ = write!(loads, "let {own} = {load}; ");
        singles.push((own, is_array));
    }
    let call = |argument: &dyn Fn(Name, bool) -> String| {
        let arguments: Vec<_> = singles.iter().map(|&(own, is_array)| argument(own, is_array)).collect();
        format!("{}({})", formula.code.name(), arguments.join(", "))
    };
    let one = call(&|own, is_array| format!("load_{own}({})", if is_array { "i, j" } else { "0u, 0u" }));
    let each = |k| call(&|own, is_array| if is_array { format!("{own}[{k}]") } else { own.to_string() });
    let (element, many, all) = (dtype.format().wgsl, types::pack(dtype, pack), (0..pack).map(each).collect::<Vec<_>>());
    format!(
        "alias Element_{name} = {element};\nalias Pack_{name} = {many};\n\
         fn load_{name}(i: u32, j: u32) -> {element} {{ return {one}; }}\n\
         fn load_pack_{name}(i: u32, j: u32, gap: u32) -> {many} {{ {loads}return {many}({}); }}\n",
        all.join(", ")
    )
}
