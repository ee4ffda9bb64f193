//! Evaluates an expression on elements in one kernel, or in several if it is too much for one.

mod operations;
mod wgsl;

use self::operations::{MULTIPLY, POWER, Weight};
pub use self::operations::{OPERATIONS, code_of};
pub use self::wgsl::sources;
use self::wgsl::{APPLY, ARGUMENT, CONSTANT, REPEAT, Step, arguments};
use crate::array::{Dtype, View, regroup};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Formula;
use crate::kernels::formula::{Input, read};
use crate::kernels::map::{Map, copy};

/// A kernel has room in its parameters for this many operands, besides its output and a status.
const MAX_ARGUMENTS: usize = 27;
/// The most work for an element in one kernel. More would take drivers seconds to compile.
const MAX_COST: u32 = 1 << 14;

/// Arithmetic on complex numbers takes about this many times that on real ones.
const COMPLEX_COST: u32 = 4;
/// In choosing what to set aside, an operand counts as this much work: a kernel can bind only about eight arrays.
const COST_OF_AN_OPERAND: u32 = MAX_COST / 8;

/// A part of the expression that has a value. Its steps run from `start` to those of the next part.
#[derive(Clone, Copy)]
struct Part {
    start: usize,
    is_complex: bool,
    cost: u32,
}

/// An expression, as a stack machine builds it: operands are pushed, and an operation replaces them by its result.
pub struct Expression {
    /// The type that it computes in. It is complex if any operand is.
    scalar: Dtype,
    /// How many matrices the result has, and their shape. Every array has been broadcast to that.
    count: u32,
    shape: (u32, u32),
    /// The arguments, by their numbers. One is `None` once no step uses it, or if it stands for an array without elements.
    inputs: Vec<Option<Input>>,
    steps: Vec<Step>,
    stack: Vec<Part>,
}

impl Expression {
    pub fn new(scalar: Dtype, count: u32, shape: (u32, u32)) -> Self {
        let (inputs, steps, stack) = (Vec::with_capacity(4), Vec::with_capacity(16), Vec::with_capacity(8));
        Self { scalar, count, shape, inputs, steps, stack }
    }

    /// The type of the value at this place of the stack. The last one left is the result.
    pub fn dtype(&self, place: usize) -> Dtype {
        if self.stack[place].is_complex { self.scalar } else { self.scalar.real() }
    }

    fn steps_of(&self, place: usize) -> std::ops::Range<usize> {
        self.stack[place].start..self.stack.get(place + 1).map_or(self.steps.len(), |next| next.start)
    }

    fn argument(&mut self, input: Option<Input>, dtype: Dtype) -> Step {
        let is_same = |known: &Option<Input>| match (known, &input) {
            (Some(Input::Read(known)), Some(Input::Read(operand))) => known.view.coincides(&operand.view),
            _ => false,
        };
        let number = self.inputs.iter().position(is_same).unwrap_or(self.inputs.len());
        if number == self.inputs.len() {
            self.inputs.push(input);
        }
        [ARGUMENT, number as u32, dtype as u32]
    }

    fn push_step(&mut self, step: Step, is_complex: bool) {
        self.stack.push(Part { start: self.steps.len(), is_complex, cost: 1 });
        self.steps.push(step);
    }

    /// An array, an index, or a number that may differ next time. `dtype` is what it is loaded as.
    pub fn push(&mut self, input: Input, dtype: Dtype) {
        let step = self.argument(Some(input), dtype);
        self.push_step(step, dtype.is_complex());
    }

    fn constant(&self, number: f64) -> Step {
        let [low, high, ..] = self.scalar.real().encode(number, 0.0);
        [CONSTANT, low, high]
    }

    /// A number that is part of the shader.
    pub fn push_constant(&mut self, number: f64) {
        self.push_step(self.constant(number), false);
    }

    /// Whether one kernel could take the values from this place of the stack on, and do `cost` more.
    fn fits_a_kernel(&self, work: &Work, first: usize, cost: u32) -> bool {
        let free =
            work.gpu.limits.max_storage_buffers_per_shader_stage as usize - 1 - usize::from(work.status.is_some());
        let has_room = self.inputs.len() <= free.min(MAX_ARGUMENTS) || {
            let all = arguments(&self.steps[self.stack[first].start..]);
            let arrays = all.iter().filter(|[number, _]| matches!(self.inputs[*number as usize], Some(Input::Read(_))));
            all.len() <= MAX_ARGUMENTS && arrays.count() <= free
        };
        has_room && self.stack[first..].iter().fold(cost, |sum, part| sum + part.cost) <= MAX_COST
    }

    /// Gives a value a kernel of its own, so that what follows only loads it.
    fn set_aside(&mut self, work: &mut Work, place: usize) -> Result {
        let (dtype, range) = (self.dtype(place), self.steps_of(place));
        let mut input = None;
        if self.count > 0 && self.shape.0 > 0 && self.shape.1 > 0 {
            let values = View::scratch(work, dtype, self.shape, self.count)?;
            self.store(work, place, &values)?;
            input = Some(read(&values));
        }
        self.steps[range.start] = self.argument(input, dtype);
        self.steps.drain(range.start + 1..range.end);
        self.stack[place].cost = 1;
        self.stack[place + 1..].iter_mut().for_each(|later| later.start -= range.len() - 1);
        // This lets the scratch memory of an earlier value serve a later one.
        for (number, input) in (0..).zip(&mut self.inputs) {
            if !self.steps.iter().any(|step| step[..2] == [ARGUMENT, number]) {
                *input = None;
            }
        }
        Ok(())
    }

    /// Applies one of `OPERATIONS`, whose operands must be on the stack.
    pub fn apply(&mut self, work: &mut Work, code: usize) -> Result {
        let is_square = code == POWER && self.steps.last() == Some(&self.constant(2.0));
        let code = if is_square { MULTIPLY } else { code };
        let operation = &OPERATIONS[code];
        let first = self.stack.len() - operation.arity;
        let has_complex = self.stack[first..].iter().any(|part| part.is_complex);
        let has_complex_test = operation.tests() > 0 && self.stack[first].is_complex;
        let is_complex = match operation.complex {
            _ if !has_complex => false,
            Some((_, is_complex)) if !has_complex_test => is_complex,
            _ => fail!("{} takes only real numbers: use re(), im() or abs()", operation.name.trim_end_matches('_')),
        };
        let cost =
            operation.weight_for(has_complex).cost(self.scalar.is_double()) * if is_complex { COMPLEX_COST } else { 1 };
        while !self.fits_a_kernel(work, first, cost) {
            let size = |place: &usize| {
                arguments(&self.steps[self.steps_of(*place)]).len() as u32 * COST_OF_AN_OPERAND
                    + self.stack[*place].cost
            };
            let computed = (first..self.stack.len()).filter(|&place| self.steps_of(place).len() > 1);
            let Some(largest) = computed.max_by_key(size) else { break };
            self.set_aside(work, largest)?;
        }
        if let Some(two) = self.steps.last_mut().filter(|_| is_square) {
            *two = [REPEAT, 0, 0];
        }
        self.steps.push([APPLY, code as u32, has_complex.into()]);
        let cost = self.stack[first..].iter().fold(cost, |sum, part| sum + part.cost);
        self.stack[first] = Part { is_complex, cost, ..self.stack[first] };
        self.stack.truncate(first + 1);
        Ok(())
    }

    /// Stores the value at this place of the stack. `out` must have elements, and may be exactly one of the operands.
    pub fn store(&self, work: &mut Work, place: usize, out: &View) -> Result {
        let steps = &self.steps[self.steps_of(place)];
        let mut inputs: Vec<_> =
            arguments(steps).iter().filter_map(|[number, _]| self.inputs[*number as usize].clone()).collect();
        let mut out = out.clone();
        if out.batch.count > 1 && !inputs.iter().any(|input| matches!(input, Input::Row)) {
            let mut views = vec![&mut out];
            for input in &mut inputs {
                if let Input::Read(operand) = input {
                    views.push(&mut operand.view);
                }
            }
            regroup(&mut views);
        }
        let is_elementary = |&[kind, code, has_complex]: &Step| {
            kind == APPLY && OPERATIONS[code as usize].weight_for(has_complex == 1) == Weight::Elementary
        };
        let map =
            Map::of_cost(self.scalar, self.stack[place].cost, sources(self.scalar, steps.iter().any(is_elementary)));
        let recipe = [&[self.scalar as u32, out.dtype as u32], steps.as_flattened()].concat();
        // Neighbouring threads' stores combine only if each thread makes one, of 16 bytes at most.
        let pack = map.pack.min(16 / out.dtype.bytes() as u32);
        Map { pack, ..map }.run(work, Formula::generated(recipe, wgsl::function, inputs, &out))
    }
}

/// out ← x, converted. A complex x needs a complex `out`.
pub fn convert(work: &mut Work, x: &View, out: &View) -> Result {
    if x.dtype == out.dtype {
        let (mut x, mut out) = (x.clone(), out.clone());
        regroup(&mut [&mut out, &mut x]);
        return copy(work, &x, &out);
    }
    let scalar = x.dtype.widened(if out.dtype.is_double() { Dtype::F64 } else { Dtype::F32 });
    let mut expression = Expression::new(scalar, out.batch.count, out.shape());
    expression.push(read(x), x.dtype.computed());
    expression.store(work, 0, out)
}
