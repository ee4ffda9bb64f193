//! Evaluates an expression a tile at a time. Each step goes through the whole tile in one tight loop, so choosing what to do
//! costs little, and no code is generated.

use std::cell::Cell;

use super::elements::Elements;
use super::operations::{MULTIPLY_ADD, Operation, TO_COMPLEX};
use super::scalar::{C64, Complex, Real, Scalar, for_real};
use super::tiles::{Run, TILE, Tile};
use crate::array::{Dtype, View};
use crate::cpu::{Work, filled, recast};
use crate::error::Result;

#[derive(Clone)]
pub enum Action {
    Load(View),
    Number(C64),
    /// An operation by its name, with the steps that made its operands. One that it does not have repeats the first.
    Apply(&'static str, [usize; 3]),
}

/// An expression on matrices of one shape. Its last step is the result.
#[derive(Clone)]
pub struct Steps {
    /// Its precision is that of every step.
    pub scalar: Dtype,
    /// Each with whether it gives complex numbers.
    list: Vec<(Action, bool)>,
}

impl Steps {
    pub fn new(scalar: Dtype) -> Self {
        Self { scalar, list: Vec::with_capacity(8) }
    }

    /// Returns its place, as the next two do.
    pub fn push(&mut self, action: Action, is_complex: bool) -> usize {
        self.list.push((self.fused(&action).filter(|_| !is_complex).unwrap_or(action), is_complex));
        self.list.len() - 1
    }

    /// A product and the sum that it goes into take one loop, which goes through the memory of all three operands together.
    fn fused(&self, action: &Action) -> Option<Action> {
        let &Action::Apply("+", [first, second, _]) = action else { return None };
        [(first, second), (second, first)].into_iter().find_map(|(product, term)| match self.list[product].0 {
            Action::Apply("*", [a, b, _]) => Some(Action::Apply(MULTIPLY_ADD, [a, b, term])),
            _ => None,
        })
    }

    pub fn load(&mut self, view: &View) -> usize {
        self.push(Action::Load(view.clone()), view.dtype.is_complex())
    }

    /// For an operation that gives real numbers.
    pub fn apply(&mut self, name: &'static str, first: usize, second: usize) -> usize {
        self.push(Action::Apply(name, [first, second, first]), false)
    }

    /// The place of a step that gives the same numbers as this one, but complex.
    pub fn as_complex(&mut self, step: usize) -> usize {
        if self.list[step].1 { step } else { self.push(Action::Apply(TO_COMPLEX, [step; 3]), true) }
    }

    pub fn last(&self) -> usize {
        self.list.len() - 1
    }

    pub fn is_complex(&self) -> bool {
        self.list[self.last()].1
    }

    pub fn views(&self) -> impl Iterator<Item = &View> {
        self.list.iter().filter_map(|(action, _)| if let Action::Load(view) = action { Some(view) } else { None })
    }

    pub fn transposed(&self) -> Self {
        let mut turned = self.clone();
        for (action, _) in &mut turned.list {
            if let Action::Load(view) = action {
                view.transpose();
            }
        }
        turned
    }

    /// `out` may be exactly one of the operands.
    pub fn store(&self, work: &mut Work, out: &View) -> Result {
        if out.is_empty() { Ok(()) } else { for_real!(self.scalar, store(work, self, out)) }
    }
}

enum Kind<'a, R> {
    Load(Elements<'a>),
    /// A number, which its register holds from the start, or a step whose value is not used.
    Idle,
    Apply(Operation<R>, [usize; 3]),
}

struct Step<'a, R> {
    kind: Kind<'a, R>,
    is_complex: bool,
    /// Where its register starts.
    register: usize,
}

pub struct Evaluator<'a, R> {
    steps: Vec<Step<'a, R>>,
    registers: Vec<Cell<R>>,
}

/// Where the register of each step that is used starts, and where the last ends. A register serves again after its value's last use.
fn assign_registers(list: &[(Action, bool)], size: usize) -> (Vec<Option<usize>>, usize) {
    let operands = |at: usize| if let Action::Apply(_, operands) = &list[at].0 { &operands[..] } else { &[] };
    let mut last_uses = vec![None; list.len()];
    last_uses[list.len() - 1] = Some(list.len());
    for at in (0..list.len()).rev() {
        if last_uses[at].is_some() {
            operands(at).iter().for_each(|&operand| _ = last_uses[operand].get_or_insert(at));
        }
    }
    let (mut starts, mut free, mut end) = (vec![None; list.len()], Vec::new(), 0);
    let is_number = |at: usize| matches!(list[at].0, Action::Number(_));
    for at in 0..list.len() {
        if last_uses[at].is_none() {
            continue;
        }
        let start = if is_number(at) { None } else { free.pop() }.unwrap_or(end);
        (starts[at], end) = (Some(start), end.max(start + size));
        for &operand in operands(at) {
            if last_uses[operand].take_if(|&mut last| last == at).is_some() && !is_number(operand) {
                free.extend(starts[operand]);
            }
        }
    }
    (starts, end)
}

impl<'a, R: Real> Evaluator<'a, R>
where
    Complex<R>: Scalar,
{
    /// For matrices of so many elements.
    pub fn new(work: &mut Work, Steps { list, .. }: &'a Steps, elements: u64) -> Result<Self> {
        let size = elements.min(TILE.into()) as usize * if list.iter().any(|step| step.1) { 2 } else { 1 };
        let (starts, end) = assign_registers(list, size);
        let (registers, mut steps) = (filled(end, Cell::new(R::zero()))?, Vec::with_capacity(list.len()));
        for (&(ref action, is_complex), start) in list.iter().zip(starts) {
            let register = start.unwrap_or(0);
            let kind = match *action {
                // Even an array that is not used must spoil the result if it is spoiled.
                Action::Load(ref view) => {
                    let elements = view.to_read(work)?;
                    if start.is_some() { Kind::Load(elements) } else { Kind::Idle }
                }
                _ if start.is_none() => Kind::Idle,
                Action::Number(number) => {
                    let own = &registers[register..][..size];
                    match is_complex {
                        true => recast(own).iter().for_each(|place| place.set(Complex::<R>::of(number))),
                        false => own.iter().for_each(|place| place.set(R::of(number))),
                    }
                    Kind::Idle
                }
                Action::Apply(name, operands) if operands.iter().any(|&operand| list[operand].1) => {
                    Kind::Apply(Operation::complex(name), operands)
                }
                Action::Apply(name, operands) => Kind::Apply(Operation::real(name), operands),
            };
            steps.push(Step { kind, is_complex, register });
        }
        Ok(Self { steps, registers })
    }

    fn direct(elements: Elements<'a>, tile: Tile, is_complex: bool) -> Option<Run<'a, R>> {
        if is_complex { elements.direct::<Complex<R>>(tile).map(recast) } else { elements.direct(tile) }
    }

    fn register(&self, step: &Step<R>, tile: Tile) -> Run<'_, R> {
        &self.registers[step.register..][..tile.len() * if step.is_complex { 2 } else { 1 }]
    }

    /// Where a step has left its elements. Those of an array are read where they are, if they can be.
    fn value(&self, at: usize, tile: Tile) -> Run<'_, R> {
        let step = &self.steps[at];
        let direct = if let Kind::Load(array) = step.kind { Self::direct(array, tile, step.is_complex) } else { None };
        direct.unwrap_or_else(|| self.register(step, tile))
    }

    /// The result's elements, if they are those of an array and can be read where they are.
    pub fn stored(&self, tile: Tile) -> Option<Run<'a, R>> {
        let [Step { kind: Kind::Load(array), is_complex, .. }] = self.steps[..] else { return None };
        Self::direct(array, tile, is_complex)
    }

    /// Gives the result's elements. If an operation makes them, they go into `wanted`.
    #[inline(never)]
    pub fn run<'b>(&'b self, tile: Tile, wanted: Option<Run<'b, R>>) -> Run<'b, R> {
        let last = self.steps.len() - 1;
        for (at, step) in self.steps.iter().enumerate() {
            let own = self.register(step, tile);
            match (&step.kind, wanted.filter(|_| at == last)) {
                (Kind::Idle, _) => {}
                (Kind::Load(array), _) if step.is_complex => _ = array.get::<Complex<R>>(tile, recast(own)),
                (Kind::Load(array), _) => _ = array.get(tile, own),
                (Kind::Apply(operation, operands), wanted) => {
                    operation.run(wanted.unwrap_or(own), operands.map(|operand| self.value(operand, tile)));
                    if let Some(wanted) = wanted {
                        return wanted;
                    }
                }
            }
        }
        self.value(last, tile)
    }
}

fn store<R: Real>(work: &mut Work, steps: &Steps, out: &View) -> Result
where
    Complex<R>: Scalar,
{
    let (evaluator, is_complex) = (Evaluator::<R>::new(work, steps, out.len())?, steps.is_complex());
    // A loop whose output is one of its inputs would not use SIMD.
    let is_apart = steps.views().all(|view| view.buffer.id != out.buffer.id || view.structure.is_counter);
    let target = out.to_replace(work)?;
    for tile in Tile::whole(0, out).tiles(steps.views().any(View::crosses_rows)) {
        let wanted = Evaluator::direct(target, tile, is_complex).filter(|_| is_apart);
        match evaluator.run(tile, wanted) {
            result if wanted.is_some_and(|wanted| std::ptr::eq(wanted, result)) => {}
            result if is_complex => target.store::<Complex<R>>(tile, recast(result)),
            result => target.store(tile, result),
        }
    }
    Ok(())
}
