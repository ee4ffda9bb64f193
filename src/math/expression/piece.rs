//! Part of an expression as WGSL statements, and the kernel that stores its value.

use std::fmt::Write;

use crate::array::{Dtype, View, regroup};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Formula;
use crate::kernels::formula::{Code, Input};
use crate::kernels::map::Map;
use crate::shaders::scalar::{TURN_BITS, TURNS};
use crate::shaders::{Source, elementary, expressions};

/// The files that define the operations, for a kernel that computes in `scalar`.
pub fn sources(scalar: Dtype, with_elementary: bool) -> Vec<&'static Source> {
    let (basic, further): (&[_], &[_]) = match scalar.is_double() {
        true => (&[&expressions::F64], &[&elementary::F64, &elementary::LONG, &elementary::F64_CONSTANTS]),
        false => (&[&expressions::F32], &[&elementary::F32, &elementary::F32_FITS]),
    };
    let mut all = Vec::with_capacity(12);
    all.push(&expressions::OPERATORS);
    all.extend(basic);
    all.extend(scalar.is_complex().then_some(&expressions::COMPLEX));
    if with_elementary {
        all.extend([&expressions::FUNCTIONS, &TURNS, &TURN_BITS]);
        all.extend(further);
    }
    all
}

/// WGSL that converts a value. Complex to real has no meaning, and is never asked for.
pub fn converted(value: &str, from: Dtype, to: Dtype) -> String {
    let function = match (from.real(), to.real()) {
        _ if from == to => return value.into(),
        _ if to.is_complex() => {
            let part = |part: &str| converted(&[value, part].concat(), from.real(), to.real());
            let [re, im] = match from {
                Dtype::C32 => [".x", ".y"].map(part),
                Dtype::C64 => [".xy", ".zw"].map(part),
                _ => [part(""), [to.real().format().wgsl, "()"].concat()],
            };
            return format!("{}({re}, {im})", to.format().wgsl);
        }
        (Dtype::U32, _) => "from_integer",
        (_, Dtype::U32) => "to_integer",
        (Dtype::F64, Dtype::F32) => "to_single",
        (Dtype::F64, _) => "to_odd_single",
        (_, Dtype::F64) => "from_single",
        _ => return value.into(),
    };
    [function, "(", value, ")"].concat()
}

/// What a kernel loads: an array, a number or an index, with the type that it arrives in.
pub type Leaf = (Input, Dtype);

#[derive(Clone, Default)]
pub struct Piece {
    pub statements: String,
    /// A WGSL expression for the result, which is cheap to repeat.
    pub value: String,
    pub is_complex: bool,
    /// Whether it is the number 2 in the text itself.
    pub is_two: bool,
    /// The places in the expression's list of the leaves that it uses, each once. Leaf n is the parameter `pn`.
    pub leaves: Vec<usize>,
    pub cost: u32,
    pub needs_elementary: bool,
}

impl Piece {
    /// Adds what another piece computes and loads, but not its value.
    pub fn absorb(&mut self, other: &Self) {
        self.statements += &other.statements;
        for leaf in &other.leaves {
            if !self.leaves.contains(leaf) {
                self.leaves.push(*leaf);
            }
        }
        self.cost += other.cost;
        self.needs_elementary |= other.needs_elementary;
    }

    /// The type of its value, in an expression that computes in `scalar`.
    pub fn dtype(&self, scalar: Dtype) -> Dtype {
        if self.is_complex { scalar } else { scalar.real() }
    }

    pub fn store(&self, work: &mut Work, scalar: Dtype, leaves: &[Leaf], out: &View) -> Result {
        let mut text = String::with_capacity(self.statements.len() + 256);
        text += "fn expression(";
        for &leaf in &self.leaves {
            _ = write!(text, "p{leaf}: {}, ", leaves[leaf].1.format().wgsl);
        }
        let result = converted(&self.value, self.dtype(scalar), out.dtype);
        text.extend([") -> ", out.dtype.format().wgsl, " {\n", &self.statements, "return ", &result, ";\n}\n"]);

        let mut inputs: Vec<Input> = self.leaves.iter().map(|&leaf| leaves[leaf].0.clone()).collect();
        let mut out = out.clone();
        if out.batch.count > 1 && !inputs.iter().any(|input| matches!(input, Input::Row)) {
            let read = inputs.iter_mut().filter_map(|input| match input {
                Input::Read(operand) => Some(&mut operand.view),
                _ => None,
            });
            regroup(&mut std::iter::once(&mut out).chain(read).collect::<Vec<_>>());
        }
        let code = Code::Text { text: text.into(), name: "expression".into() };
        let formula = Formula { code, inputs, outputs: vec![(&out).into()], updates: false };
        Map::of_cost(scalar, self.cost, &sources(scalar, self.needs_elementary)).run(work, formula)
    }
}
