//! Evaluates an expression on elements in one kernel, or in several if it is too much for one.
//! Its WGSL is made only of the table's names and of numbers, so none of a user's text reaches a shader.

mod operations;
mod piece;

use std::fmt::Write;

pub use self::operations::OPERATIONS;
use self::operations::{MULTIPLY, POWER, Weight};
pub use self::piece::sources;
use self::piece::{Leaf, Piece, converted};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::formula::{Input, read};
use crate::kernels::map::copy;

/// A kernel has room in its parameters for this many operands, with its output and a status.
const MAX_LEAVES: usize = 28;
/// The most work for an element in one kernel. More would take drivers seconds to compile.
const MAX_COST: u32 = 1 << 14;

/// An expression, as a stack machine builds it: operands are pushed, and an operation replaces them by its result.
pub struct Expression {
    /// The type that it computes in. It is complex if any operand is.
    scalar: Dtype,
    /// How many matrices the result has, and their shape. Every array has been broadcast to that.
    count: u32,
    shape: (u32, u32),
    leaves: Vec<Leaf>,
    stack: Vec<Piece>,
    steps: u32,
}

impl Expression {
    pub fn new(scalar: Dtype, count: u32, shape: (u32, u32)) -> Self {
        Self { scalar, count, shape, leaves: Vec::with_capacity(8), stack: Vec::with_capacity(8), steps: 0 }
    }

    /// The type of what is on top of the stack.
    pub fn dtype(&self) -> Dtype {
        self.stack.last().map_or(self.scalar, |piece| piece.dtype(self.scalar))
    }

    fn loaded(&mut self, input: Input, dtype: Dtype) -> Piece {
        let is_same = |known: &Leaf| match (&known.0, &input) {
            (Input::Read(known), Input::Read(operand)) => known.view.coincides(&operand.view),
            _ => false,
        };
        let leaf = self.leaves.iter().position(is_same).unwrap_or(self.leaves.len());
        if leaf == self.leaves.len() {
            self.leaves.push((input, dtype));
        }
        let mut piece = Piece { is_complex: dtype.is_complex(), leaves: vec![leaf], cost: 1, ..Piece::default() };
        piece.value = converted(&format!("p{leaf}"), dtype, piece.dtype(self.scalar));
        piece
    }

    /// An array, a number that may differ next time, or an index.
    pub fn push(&mut self, input: Input, dtype: Dtype) {
        let piece = self.loaded(input, dtype);
        self.stack.push(piece);
    }

    /// A number that is part of the shader.
    pub fn push_constant(&mut self, number: f64) {
        let [low, high, ..] = self.scalar.real().encode(number, 0.0);
        let value =
            if self.scalar.is_double() { format!("vec2u({low}u, {high}u)") } else { format!("constant({low}u)") };
        self.stack.push(Piece { value, is_two: number == 2.0, ..Piece::default() });
    }

    fn fits_a_kernel(&self, work: &Work, piece: &Piece) -> bool {
        let arrays = piece.leaves.iter().filter(|&&leaf| matches!(self.leaves[leaf].0, Input::Read(_))).count() as u32;
        let others = 1 + u32::from(work.status.is_some());
        arrays + others <= work.gpu.limits.max_storage_buffers_per_shader_stage
            && piece.leaves.len() <= MAX_LEAVES
            && piece.cost <= MAX_COST
    }

    /// Gives a piece a kernel of its own, and returns one that only loads its result.
    fn set_aside(&mut self, work: &mut Work, piece: &Piece) -> Result<Piece> {
        let dtype = piece.dtype(self.scalar);
        if self.count == 0 || self.shape.0 == 0 || self.shape.1 == 0 {
            return Ok(Piece { is_complex: piece.is_complex, ..Piece::default() });
        }
        let values = View::scratch(work, dtype, self.shape, self.count)?;
        piece.store(work, self.scalar, &self.leaves, &values)?;
        Ok(self.loaded(read(&values), dtype))
    }

    /// Lets later pieces reuse the scratch memory of those whose results have been used.
    fn drop_unused_leaves(&mut self, pending: &[Piece]) {
        for (at, leaf) in self.leaves.iter_mut().enumerate() {
            if !self.stack.iter().chain(pending).any(|piece| piece.leaves.contains(&at)) {
                leaf.0 = Input::Value;
            }
        }
    }

    /// Applies one of `OPERATIONS`, whose operands must be on the stack.
    pub fn apply(&mut self, work: &mut Work, code: usize) -> Result {
        let mut operands = self.stack.split_off(self.stack.len() - OPERATIONS[code].arity);
        let is_square = code == POWER && operands[1].is_two;
        let operation = &OPERATIONS[if is_square { MULTIPLY } else { code }];
        // The test of `?:` stays real, whatever it chooses between.
        let tests = usize::from(operation.arity == 3);
        let has_complex = operands.iter().any(|operand| operand.is_complex);
        let (function, is_complex) = match operation.complex.filter(|_| tests == 0 || !operands[0].is_complex) {
            _ if !has_complex => (operation.real, false),
            Some(complex) => complex,
            None => fail!("{} takes only real numbers: use re(), im() or abs()", operation.name.trim_end_matches('_')),
        };
        // The size of a complex number is `hypot`.
        let weight = if has_complex && operation.name == "abs" { Weight::Elementary } else { operation.weight };
        let cost = weight.cost(self.scalar.is_double()) * if is_complex { 4 } else { 1 };

        let mut piece = loop {
            let mut piece = Piece { is_complex, cost, ..Piece::default() };
            operands.iter().for_each(|operand| piece.absorb(operand));
            let size = |operand: &Piece| operand.leaves.len() as u32 * (MAX_COST / 8) + operand.cost;
            let largest =
                operands.iter_mut().filter(|operand| !operand.statements.is_empty()).max_by_key(|one| size(one));
            match largest.filter(|_| !self.fits_a_kernel(work, &piece)) {
                Some(largest) => *largest = self.set_aside(work, largest)?,
                None => break piece,
            }
            self.drop_unused_leaves(&operands);
        };
        self.steps += 1;
        _ = write!(piece.value, "v{}", self.steps);
        piece.statements.extend(["let ", &piece.value, " = ", function.name, "("]);
        for at in 0..operation.arity {
            let operand = &operands[if is_square { 0 } else { at }];
            let wanted = if has_complex && at >= tests { self.scalar } else { self.scalar.real() };
            piece.statements.extend([&converted(&operand.value, operand.dtype(self.scalar), wanted), ", "]);
        }
        piece.statements += ");\n";
        piece.needs_elementary |= weight == Weight::Elementary;
        self.stack.push(piece);
        Ok(())
    }

    /// Stores what is on top of the stack. `out` may be exactly one of the operands.
    pub fn store(&self, work: &mut Work, out: &View) -> Result {
        self.stack.last().map_or(Ok(()), |piece| piece.store(work, self.scalar, &self.leaves, out))
    }
}

/// out ← x, converted. A complex x needs a complex `out`.
pub fn convert(work: &mut Work, x: &View, out: &View) -> Result {
    if x.dtype == out.dtype {
        let (mut x, mut out) = (x.clone(), out.clone());
        crate::array::regroup(&mut [&mut out, &mut x]);
        return copy(work, &x, &out);
    }
    let scalar = x.dtype.widened(if out.dtype.is_double() { Dtype::F64 } else { Dtype::F32 });
    let mut expression = Expression::new(scalar, out.batch.count, out.shape());
    expression.push(read(x), x.dtype.computed());
    expression.store(work, out)
}
