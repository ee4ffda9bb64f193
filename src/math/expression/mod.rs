//! An expression on elements: a list of nodes, each of which is an operand or an operation on earlier nodes.
//! Each engine evaluates it in its own way. For the GPU, wgsl.rs writes it as a function.

mod copies;
mod operations;
pub(super) mod wgsl;

pub use self::copies::{assign, convert};
pub use self::operations::OPERATIONS;
use self::operations::{DIVIDE, MULTIPLY, POWER};
#[cfg(feature = "gpu")]
pub use self::operations::{Weight, code_of};
pub use self::wgsl::sources;
use crate::array::{Dtype, Tensor};
use crate::error::Result;
use crate::kernels::Factor;
use crate::kernels::formula::Input;

#[derive(Clone)]
pub(super) enum Content {
    Array(Tensor),
    /// The element's index along an axis.
    Index(usize),
    /// A number that may differ next time, and so is a parameter of the shader.
    Parameter(Input),
    /// One that is part of the shader.
    Constant(f64),
    /// A place in `OPERATIONS`, and the places of as many nodes as that takes.
    Operation(usize, [usize; 3]),
}

#[derive(Clone)]
pub(super) struct Node {
    pub content: Content,
    pub is_complex: bool,
}

impl Node {
    pub fn operands(&self) -> &[usize] {
        match &self.content {
            Content::Operation(code, operands) => &operands[..OPERATIONS[*code].arity],
            _ => &[],
        }
    }
}

/// It is built as a stack machine works: operands are pushed, and an operation replaces them by its result.
#[derive(Clone)]
pub struct Expression {
    /// The type that it computes in. It is complex if any operand is.
    pub scalar: Dtype,
    /// Every array is broadcast to this.
    pub shape: Vec<u32>,
    pub(super) nodes: Vec<Node>,
    /// Places in `nodes`. The last is the result.
    stack: Vec<usize>,
}

impl Expression {
    pub fn new(scalar: Dtype, shape: Vec<u32>) -> Self {
        Self { scalar, shape, nodes: Vec::with_capacity(8), stack: Vec::with_capacity(8) }
    }

    pub(super) fn root(&self) -> usize {
        self.stack[self.stack.len() - 1]
    }

    pub(super) fn dtype_of(&self, node: usize) -> Dtype {
        if self.nodes[node].is_complex { self.scalar } else { self.scalar.real() }
    }

    /// The type of the result.
    pub fn dtype(&self) -> Dtype {
        self.dtype_of(self.root())
    }

    /// The array that is the whole expression, if it is no more than that.
    pub fn only_array(&self) -> Option<&Tensor> {
        if let Content::Array(tensor) = &self.nodes[self.root()].content { Some(tensor) } else { None }
    }

    fn push(&mut self, content: Content, is_complex: bool) {
        self.stack.push(self.nodes.len());
        self.nodes.push(Node { content, is_complex });
    }

    pub fn push_array(&mut self, given: &Tensor) {
        let tensor = given.spread_over(&self.shape);
        let is_same = |node: &Node| matches!(&node.content, Content::Array(known) if known.coincides(&tensor));
        match self.nodes.iter().position(is_same) {
            Some(known) => self.stack.push(known),
            None => self.push(Content::Array(tensor), given.dtype().is_complex()),
        }
    }

    pub fn push_index(&mut self, axis: usize) {
        self.push(Content::Index(axis), false);
    }

    /// The real number in the `${…}` at this place.
    pub fn push_hole(&mut self, place: usize, number: f64) {
        let dtype = self.scalar.real();
        self.push(Content::Parameter(Input::Hole(place, dtype, dtype.encode(number, 0.0))), false);
    }

    pub fn push_complex(&mut self, re: f64, im: f64) {
        self.push(Content::Parameter(Input::Scalar(Factor::Known(self.scalar, self.scalar.encode(re, im)))), true);
    }

    pub fn push_constant(&mut self, number: f64) {
        self.push(Content::Constant(number), false);
    }

    /// Pushes the value at this place of the stack again. It is still computed only once.
    pub fn recall(&mut self, place: usize) {
        self.stack.push(self.stack[place]);
    }

    /// One over the last operand, if that is a constant power of two. Multiplying by it gives the same bits as dividing.
    fn exact_inverse(&self) -> Option<f64> {
        let Content::Constant(number) = self.nodes[self.root()].content else { return None };
        let fraction = number.to_bits() & ((1 << (f64::MANTISSA_DIGITS - 1)) - 1);
        (fraction == 0 && number.is_normal()).then_some(1.0 / number)
    }

    /// Applies one of `OPERATIONS`, whose operands must be on the stack.
    pub fn apply(&mut self, mut code: usize) -> Result {
        let first = self.stack.len() - OPERATIONS[code].arity;
        let mut operands = [self.stack[first]; 3];
        if code == DIVIDE
            && self.scalar == Dtype::F64
            && let Some(inverse) = self.exact_inverse()
        {
            self.stack.pop();
            self.push_constant(inverse);
            code = MULTIPLY;
        }
        if code == POWER && matches!(self.nodes[self.root()].content, Content::Constant(2.0)) {
            code = MULTIPLY;
        } else {
            operands[..self.stack.len() - first].copy_from_slice(&self.stack[first..]);
        }
        let operation = &OPERATIONS[code];
        let has_complex_test = operation.tests() > 0 && self.nodes[operands[0]].is_complex;
        let is_complex = match operation.complex {
            _ if operands.iter().all(|&operand| !self.nodes[operand].is_complex) => false,
            Some((_, is_complex)) if !has_complex_test => is_complex,
            _ => fail!("{} takes only real numbers: use re(), im() or abs()", operation.name.trim_end_matches('_')),
        };
        self.stack.truncate(first);
        self.push(Content::Operation(code, operands), is_complex);
        Ok(())
    }
}
