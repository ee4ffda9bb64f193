//! Reads an expression: its steps, which pkg-template/math/parse.js makes, and what its holes hold.

use std::cell::RefCell;

use super::{Argument, Array, Content, check_binding, check_number};
use crate::array::{Dtype, shape};
use crate::engine::Engine;
use crate::error::Result;
use crate::math::expression::{Expression, OPERATIONS};

/// The steps that push a value. Each step is a code and a detail. The codes count through this list and then through
/// `OPERATIONS`. The detail is which hole, the number itself, an axis, which of the named values, or where an operation
/// is in the text.
pub const LEAVES: [&str; 6] = ["hole", "number", "I", "row", "index", "name"];
const HOLE: usize = 0;
const NUMBER: usize = 1;
const IMAGINARY_UNIT: usize = 2;
const ROW: usize = 3;
const INDEX: usize = 4;
const NAME: usize = 5;

/// f32 holds every whole number up to this. An expression whose indices go further is computed in f64.
const F32_INTEGERS: u32 = 1 << 24;

/// What `${…}` holds.
#[derive(Clone)]
enum Hole {
    /// Its place in `Operands::arrays`.
    Array(usize),
    Number(f64, Option<f64>),
}

#[derive(Clone)]
pub struct Operands {
    steps: Vec<(usize, f64)>,
    holes: Vec<Hole>,
    pub arrays: Vec<Array>,
    /// What the arrays broadcast to.
    pub shape: Vec<u32>,
    /// The narrowest type that holds every operand and every step's result.
    scalar: Dtype,
    /// A rule leaves it here for the plan.
    built: RefCell<Option<Expression>>,
}

impl Operands {
    /// From a list of the steps and then the holes.
    pub(super) fn read(engine: &Engine, list: Argument) -> Result<Self> {
        let mut items = list.items();
        let Some(Content::Steps(steps)) = items.next().map(|first| first.content) else {
            fail!("expected an expression")
        };
        let steps: Vec<_> = steps.iter().map(|&[code, detail]| (code as usize, detail)).collect();
        let (mut holes, mut arrays, mut shape, mut scalar) =
            (Vec::with_capacity(4), Vec::with_capacity(4), vec![1], Dtype::F32);
        for (given, number) in items.zip(1..) {
            holes.push(match given.content {
                Content::Number(number) => Hole::Number(number, None),
                Content::Flag(flag) => Hole::Number(u8::from(flag).into(), None),
                Content::Complex { re, im } => {
                    scalar = scalar.widened(Dtype::C32);
                    Hole::Number(re, Some(im))
                }
                _ => {
                    let checked = given
                        .tensor("the value")
                        .and_then(|tensor| check_binding(engine, "the value", &tensor).map(|()| tensor));
                    let tensor = checked.map_err(|error| error.within(&format!("${{…}} number {number}")))?;
                    (shape, scalar) = (shape::broadcast(&shape, &tensor.shape())?, scalar.widened(tensor.dtype()));
                    arrays.push(tensor.into());
                    Hole::Array(arrays.len() - 1)
                }
            });
        }
        for &(code, _) in &steps {
            if code == IMAGINARY_UNIT {
                scalar = scalar.widened(Dtype::C32);
            } else if code.checked_sub(LEAVES.len()).is_some_and(|code| OPERATIONS[code].needs_double()) {
                scalar = scalar.widened(Dtype::F64);
            }
        }
        Ok(Self { steps, holes, arrays, shape, scalar, built: RefCell::default() })
    }

    /// The type of its one array, if it is nothing more than that.
    pub fn plain_dtype(&self) -> Option<Dtype> {
        self.arrays.first().filter(|_| self.steps.len() == 1).map(|array| array.tensor.dtype())
    }

    /// Checks the types of its steps, for a shape that it broadcasts to and in a precision of at least that of `least`.
    /// Returns the type of its result, and that in which it is computed.
    pub fn build(&self, shape: &[u32], least: Dtype) -> Result<[Dtype; 2]> {
        let (rank, own) = (shape.len() as f64, self.scalar.widened(least.real()));
        let axis_of = |(code, detail): (usize, f64)| match code {
            ROW => shape.len().checked_sub(2),
            INDEX => (-rank..rank).contains(&detail).then_some(detail.rem_euclid(rank) as usize),
            _ => None,
        };
        let has_large_indices =
            self.steps.iter().filter_map(|step| axis_of(*step)).any(|axis| shape[axis] > F32_INTEGERS);
        let scalar = if has_large_indices { own.widened(Dtype::F64) } else { own };
        let mut expression = Expression::new(scalar, shape.into());
        for &(code, detail) in &self.steps {
            match (code, axis_of((code, detail))) {
                (_, Some(axis)) => expression.push_index(axis),
                // A vector is one row.
                (ROW, _) => expression.push_constant(0.0),
                (INDEX, _) => fail!("index({}) names no axis of shape {}", detail as i32, shape::shown(shape)),
                (HOLE, _) => match self.holes[detail as usize] {
                    Hole::Array(at) => expression.push_array(&self.arrays[at].tensor),
                    Hole::Number(re, im) => {
                        check_number(re, scalar).and(check_number(im.unwrap_or(0.0), scalar))?;
                        match im {
                            Some(im) => expression.push_complex(re, im),
                            None => expression.push_hole(detail as usize, re),
                        }
                    }
                },
                (NUMBER, _) => check_number(detail, scalar).map(|()| expression.push_constant(detail))?,
                (IMAGINARY_UNIT, _) => expression.push_complex(0.0, 1.0),
                (NAME, _) => expression.recall(detail as usize),
                _ => expression
                    .apply(code - LEAVES.len())
                    .map_err(|error| error.within(&format!("at character {}", detail as u32 + 1)))?,
            }
        }
        let computed = expression.dtype();
        self.built.replace(Some(expression));
        Ok([if computed.is_complex() { own } else { own.real() }, computed])
    }

    /// What `build` made.
    pub fn take(&self) -> Expression {
        self.built.take().expect("the rule has built it")
    }
}
