//! Writes `emit` and `emit_pack`, which load a formula's arguments, call it and store its results.

use std::fmt::Write;

use super::{ARG_NAMES, types};
use crate::array::Dtype;
use crate::kernels::formula::{Arg, Formula};

pub fn key(arg: &Arg) -> u32 {
    match arg {
        Arg::Value => 0,
        Arg::Scalar(_) => 1,
        Arg::Row => 3,
        Arg::Column => 4,
        Arg::Read(_) | Arg::Write(_) | Arg::Update(_) => 2,
    }
}

pub fn emitters(formula: &Formula, value: Dtype, pack: u32) -> String {
    let named = || formula.args.iter().zip(ARG_NAMES);
    let call = |argument: &dyn Fn(&Arg, &str) -> String| {
        let inputs = named().filter(|(arg, _)| !matches!(arg, Arg::Write(_)));
        let arguments: Vec<_> = inputs.map(|(arg, name)| argument(arg, name)).collect();
        format!("{}({})", formula.function, arguments.join(", "))
    };
    let outputs: Vec<_> = named().filter(|(arg, _)| arg.is_output()).collect();
    let part = |index: usize| if outputs.len() == 1 { String::new() } else { format!("[{index}]") };

    let mut text = format!("alias Value = {};\nalias Values = {};\n", types::name(value), types::pack(value, pack));
    let result = call(&|arg, name| match arg {
        Arg::Value => "value".into(),
        Arg::Row => "i".into(),
        Arg::Column => "j".into(),
        Arg::Scalar(_) => format!("load_{name}(0u, 0u)"),
        _ => format!("load_{name}(i, j)"),
    });
    _ = writeln!(text, "fn emit(i: u32, j: u32, value: Value) {{\n  let result = {result};");
    for (index, (_, name)) in outputs.iter().enumerate() {
        _ = writeln!(text, "  store_{name}(i, j, result{});", part(index));
    }

    // All loads come before any store, so that they are in flight together.
    text += "}\nfn emit_pack(i: u32, j: u32, gap: u32, values: Values) {\n";
    for (arg, name) in named() {
        _ = match arg {
            Arg::Scalar(_) => writeln!(text, "  let {name} = load_{name}(0u, 0u);"),
            Arg::Read(_) | Arg::Update(_) => writeln!(text, "  let {name} = load_pack_{name}(i, j, gap);"),
            _ => Ok(()),
        };
    }
    for k in 0..pack {
        let result = call(&|arg, name| match arg {
            Arg::Value => format!("values[{k}]"),
            Arg::Row => "i".into(),
            Arg::Column => format!("j + {k}u * gap"),
            Arg::Scalar(_) => name.into(),
            _ => format!("{name}[{k}]"),
        });
        _ = writeln!(text, "  let result{k} = {result};");
    }
    for (index, (_, name)) in outputs.iter().enumerate() {
        let results: Vec<_> = (0..pack).map(|k| format!("result{k}{}", part(index))).collect();
        _ = writeln!(text, "  store_pack_{name}(i, j, gap, Pack_{name}({}));", results.join(", "));
    }
    text + "}\n"
}
