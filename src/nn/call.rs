//! An operation's arguments once their classes and types are checked, and the checks of shape.

use super::operation::Operation;
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::{Source, Work};
use crate::kernels::formula::{Arg, read, scalar, update, write};
use crate::kernels::map::map;
use crate::kernels::{Factor, Formula};

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Vector(u32),
    Matrix(u32, u32),
}

impl Shape {
    pub fn describe(self) -> String {
        match self {
            Self::Vector(length) => format!("a GpuVector of {length}"),
            Self::Matrix(rows, cols) => format!("a {rows} × {cols} GpuMatrix"),
        }
    }
}

pub struct Tensor {
    pub view: View,
    pub is_vector: bool,
}

impl Tensor {
    pub fn shape(&self) -> Shape {
        if self.is_vector { Shape::Vector(self.view.rows) } else { Shape::Matrix(self.view.rows, self.view.cols) }
    }

    /// With a vector as one row.
    pub fn rows(&self) -> View {
        if self.is_vector { self.view.transposed() } else { self.view.clone() }
    }

    /// The shape of an array with one row of this length for each of its `rows`.
    pub fn with_row_length(&self, length: u32) -> Shape {
        if self.is_vector { Shape::Vector(length) } else { Shape::Matrix(self.view.rows, length) }
    }

    /// `basis` names what decides the shape.
    pub fn expect(&self, name: &str, shape: Shape, basis: &str) -> Result<&Self> {
        ensure!(
            self.shape() == shape,
            "{name} must be {}, to match {basis}; received {}",
            shape.describe(),
            self.shape().describe()
        );
        Ok(self)
    }
}

pub enum Value {
    /// An option that was left out.
    Absent,
    Tensors(Vec<Tensor>),
    Factor(Factor),
    Whole(u32),
}

/// The values are in the order of the declaration, and are asked for by name.
pub struct Call {
    pub operation: &'static Operation,
    pub values: Vec<Value>,
}

/// What an elementwise operation does with what its output held.
#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Replaced,
    /// It is an argument of the formula.
    Updated,
}

impl Call {
    fn value(&self, name: &str) -> &Value {
        let at = self.operation.params.iter().position(|param| param.name == name);
        at.map_or(&Value::Absent, |at| &self.values[at])
    }

    /// Empty for an option that was left out.
    pub fn list(&self, name: &str) -> &[Tensor] {
        if let Value::Tensors(tensors) = self.value(name) { tensors } else { &[] }
    }

    pub fn tensor(&self, name: &str) -> &Tensor {
        &self.list(name)[0]
    }

    pub fn view(&self, name: &str) -> &View {
        &self.tensor(name).view
    }

    pub fn first(&self) -> &Tensor {
        self.tensor(self.operation.params[0].name)
    }

    pub fn factor(&self, name: &str, default: f64) -> Factor {
        if let Value::Factor(factor) = self.value(name) { factor.clone() } else { Factor::real(Dtype::F32, default) }
    }

    /// A factor that must be at least 0 and under `bound`, if it is known now.
    pub fn bounded(&self, name: &str, default: f64, bound: Option<u32>) -> Result<Factor> {
        let factor = self.factor(name, default);
        let (value, _) = factor.known().unwrap_or_default();
        ensure!(value >= 0.0, "{name} must not be negative");
        if let Some(bound) = bound {
            ensure!(value < bound.into(), "{name} must be less than {bound}");
        }
        Ok(factor)
    }

    pub fn whole(&self, name: &str) -> Option<u32> {
        if let Value::Whole(value) = self.value(name) { Some(*value) } else { None }
    }

    pub fn flag(&self, name: &str) -> bool {
        self.whole(name) == Some(1)
    }

    pub fn shaped(&self, name: &str, shape: Shape, basis: &str) -> Result<&Tensor> {
        self.tensor(name).expect(name, shape, basis)
    }

    /// An array of the first one's shape.
    pub fn alike(&self, name: &str) -> Result<&Tensor> {
        self.shaped(name, self.first().shape(), self.operation.params[0].name)
    }

    /// Refuses an array whose elements, once loaded, are not of the first one's type.
    pub fn check_type(&self, name: &str) -> Result {
        let (first, found) = (self.first().view.dtype, self.view(name).dtype);
        ensure!(
            first.computed() == found.computed(),
            "{name} must be of {}, to match {}; received one of {}",
            first.class(),
            self.operation.params[0].name,
            found.class()
        );
        Ok(())
    }

    /// An array of the first one's shape, turned so that the option `axis` runs along its rows.
    pub fn lines(&self, name: &str) -> Result<View> {
        let tensor = self.alike(name)?;
        Ok(if tensor.is_vector || self.whole("axis") == Some(0) {
            tensor.view.transposed()
        } else {
            tensor.view.clone()
        })
    }

    /// Applies a WGSL function whose parameters are this operation's, in order.
    pub fn elementwise(
        &self,
        work: &mut Work,
        source: &'static Source,
        function: &'static str,
        output: Output,
    ) -> Result {
        let mut args: Vec<Arg> = Vec::with_capacity(self.values.len());
        for (param, value) in self.operation.params.iter().zip(&self.values) {
            if let Value::Factor(factor) = value {
                args.push(scalar(factor));
            }
            if !matches!(value, Value::Tensors(_)) {
                continue;
            }
            self.check_type(param.name)?;
            let access = if !param.written {
                read
            } else if output == Output::Updated {
                update
            } else {
                write
            };
            args.push(access(&self.alike(param.name)?.view));
        }
        map(work, self.first().view.dtype, Formula::new(source, function, args))
    }
}
