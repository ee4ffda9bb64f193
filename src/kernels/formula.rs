//! What happens to each output element: a WGSL function, and where its arguments come from.
//! `map` applies one by itself; `reduce` and `gemm` apply one to the values they compute.

use super::Operand;
use crate::array::{Dtype, View};
use crate::gpu::{Source, sources};

sources! {
    pub MOVES = "formulas/moves.wgsl";
    pub ACTIVATIONS = "formulas/activations.wgsl";
    pub BLAS = "formulas/blas.wgsl";
}

/// A scalar that is known now, or one that a kernel reads when it runs.
#[derive(Clone)]
pub enum Factor {
    Known(Dtype, [u32; 4]),
    OnGpu(View),
}

impl Factor {
    pub fn real(dtype: Dtype, value: f64) -> Self {
        Self::Known(dtype, dtype.encode(value, 0.0))
    }

    pub fn known(&self) -> Option<(f64, f64)> {
        let Self::Known(dtype, bits) = self else { return None };
        let part = |index: usize| match dtype.is_double() {
            true => f64::from_bits(u64::from(bits[2 * index]) | u64::from(bits[2 * index + 1]) << 32),
            false => f32::from_bits(bits[index]).into(),
        };
        Some((part(0), part(1)))
    }

    /// Whether it is known to be this real number.
    pub fn is(&self, value: f64) -> bool {
        self.known() == Some((value, 0.0))
    }
}

/// An argument of the function, or a place for what it returns.
#[derive(Clone)]
pub enum Arg {
    /// What the kernel computed for this element.
    Value,
    /// The element's own indices.
    Row,
    Column,
    Scalar(Factor),
    Read(Operand),
    /// Not an argument: takes a result.
    Write(Operand),
    /// An argument that is replaced by a result.
    Update(Operand),
}

impl Arg {
    pub fn operand(&self) -> Option<&Operand> {
        match self {
            Self::Read(operand) | Self::Write(operand) | Self::Update(operand) => Some(operand),
            _ => None,
        }
    }

    pub fn is_output(&self) -> bool {
        matches!(self, Self::Write(_) | Self::Update(_))
    }
}

pub fn scalar(factor: &Factor) -> Arg {
    Arg::Scalar(factor.clone())
}

pub fn read(view: &View) -> Arg {
    Arg::Read(view.into())
}

pub fn write(view: &View) -> Arg {
    Arg::Write(view.into())
}

pub fn update(view: &View) -> Arg {
    Arg::Update(view.into())
}

/// Every operand has the same shape. With several outputs the function returns an array.
#[derive(Clone)]
pub struct Formula {
    pub source: &'static Source,
    pub function: &'static str,
    pub args: Vec<Arg>,
}

impl Formula {
    pub fn new(source: &'static Source, function: &'static str, args: impl Into<Vec<Arg>>) -> Self {
        Self { source, function, args: args.into() }
    }

    /// out ← value
    pub fn store(out: impl Into<Operand>) -> Self {
        Self::new(&MOVES, "same", [Arg::Value, Arg::Write(out.into())])
    }

    /// out ← α·value + β·out
    pub fn blend(alpha: &Factor, beta: &Factor, out: &View) -> Self {
        if beta.is(0.0) {
            Self::new(&BLAS, "weigh", [scalar(alpha), Arg::Value, write(out)])
        } else {
            Self::new(&BLAS, "blend", [scalar(alpha), Arg::Value, scalar(beta), update(out)])
        }
    }

    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        self.args.iter().filter_map(Arg::operand)
    }

    /// The first output, which decides the order of traversal.
    pub fn output(&self) -> &Operand {
        self.args.iter().filter(|arg| arg.is_output()).find_map(Arg::operand).expect("a formula has an output")
    }

    pub fn rearrange(&mut self, change: &dyn Fn(&Operand) -> Operand) {
        for arg in &mut self.args {
            if let Arg::Read(operand) | Arg::Write(operand) | Arg::Update(operand) = arg {
                *operand = change(operand);
            }
        }
    }

    pub fn transpose(&mut self) {
        self.rearrange(&Operand::transposed);
        for arg in &mut self.args {
            match arg {
                Arg::Row => *arg = Arg::Column,
                Arg::Column => *arg = Arg::Row,
                _ => {}
            }
        }
    }

    /// Makes every operand a single row, if all allow it.
    pub fn flatten(&mut self) -> bool {
        let indexed = self.args.iter().any(|arg| matches!(arg, Arg::Row | Arg::Column));
        let allowed =
            !indexed && self.operands().all(|operand| operand.rest.is_empty() && operand.view.flattened().is_some());
        if allowed {
            self.rearrange(&|operand| operand.view.flattened().as_ref().unwrap_or(&operand.view).into());
        }
        allowed
    }

    /// The same formula with its values read from memory.
    pub fn given(mut self, values: &View) -> Self {
        self.args.iter_mut().filter(|arg| matches!(arg, Arg::Value)).for_each(|arg| *arg = read(values));
        self
    }
}
