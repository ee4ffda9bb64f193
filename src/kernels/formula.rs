//! What happens to each output element: a WGSL function, where its arguments come from, and where its
//! results go. `map` applies a formula by itself. `reduce` and `gemm` apply one to each value that they
//! compute, which is how α and β, biases and activations need no pass of their own.

use super::{Factor, Operand};
use crate::array::{Dtype, View};
use crate::engine::Explain;
use crate::shaders::formulas::{blas, moves};
use crate::shaders::{Definition, Function};

/// Where an argument comes from.
#[derive(Clone)]
pub enum Input {
    /// What `reduce` or `gemm` computed for this element.
    Value,
    /// The element that shaders/reduce/held.wgsl has kept in a register.
    Held,
    /// The element's own indices.
    Row,
    Column,
    Scalar(Factor),
    /// A real number that a repeat of the call may change: the place of its `${…}`, its type and its bits.
    Hole(usize, Dtype, [u32; 4]),
    Read(Operand),
}

pub fn scalar(factor: &Factor) -> Input {
    Input::Scalar(factor.clone())
}

/// One u32 for all elements.
pub fn integer(value: u32) -> Input {
    Input::Scalar(Factor::Known(Dtype::U32, [value, 0, 0, 0]))
}

pub fn read(view: &View) -> Input {
    Input::Read(view.into())
}

/// Gives element (i, j) of a matrix like `like` the element i of a vector.
pub fn by_row(vector: &View, like: &View) -> Input {
    read(&vector.broadcast(like.shape()))
}

/// Gives it the element j.
pub fn by_column(vector: &View, like: &View) -> Input {
    read(&vector.transposed().broadcast(like.shape()))
}

pub type Writer = fn(&[u32]) -> String;

#[derive(Clone)]
pub enum Code {
    /// A function in shaders/.
    File(&'static Definition),
    /// One called `generated`, which `write` makes from the recipe when a pipeline first needs it.
    Generated { recipe: Vec<u32>, write: Writer },
}

impl Code {
    pub fn name(&self) -> &str {
        match self {
            Self::File(definition) => definition.name,
            Self::Generated { .. } => "generated",
        }
    }
}

/// Every operand has the same shape.
#[derive(Clone)]
pub struct Formula {
    pub code: Code,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Operand>,
    /// Whether the function also gets what the outputs held, after its inputs.
    pub updates: bool,
    /// For a function that reports faults in its data.
    pub explain: Option<Explain>,
}

impl<const PARAMETERS: usize, const RESULTS: usize> Function<PARAMETERS, RESULTS> {
    /// outputs ← function(inputs)
    pub fn writing(&'static self, inputs: [Input; PARAMETERS], outputs: [impl Into<Operand>; RESULTS]) -> Formula {
        Formula::new(&self.0, inputs.into(), &mut outputs.into_iter().map(Into::into), false)
    }

    /// outputs ← function(inputs, outputs)
    pub fn updating<const INPUTS: usize>(
        &'static self,
        inputs: [Input; INPUTS],
        outputs: [impl Into<Operand>; RESULTS],
    ) -> Formula {
        const { assert!(INPUTS + RESULTS == PARAMETERS, "the WGSL function has another number of parameters") };
        Formula::new(&self.0, inputs.into(), &mut outputs.into_iter().map(Into::into), true)
    }
}

impl Formula {
    /// Not generic, so that wasm has one copy of it and not one for each number of arguments.
    fn new(
        function: &'static Definition,
        inputs: Vec<Input>,
        outputs: &mut dyn Iterator<Item = Operand>,
        updates: bool,
    ) -> Self {
        Self { code: Code::File(function), inputs, outputs: outputs.collect(), updates, explain: None }
    }

    /// out ← generated(inputs); see `Code::Generated`. Its text must depend on the recipe alone. Without `out`, it is for
    /// `Launch::computed`.
    pub fn generated(recipe: Vec<u32>, write: Writer, inputs: Vec<Input>, out: Option<&View>) -> Self {
        let outputs = out.into_iter().map(Into::into).collect();
        Self { code: Code::Generated { recipe, write }, inputs, outputs, updates: false, explain: None }
    }

    /// Lets the function call those of shaders/report.wgsl and shaders/indices.wgsl.
    pub fn reporting(self, explain: Explain) -> Self {
        Self { explain: Some(explain), ..self }
    }

    /// out ← value
    pub fn store(out: &View) -> Self {
        moves::SAME.writing([Input::Value], [out])
    }

    /// out ← α·value + β·out
    pub fn blend(alpha: &Factor, beta: &Factor, out: &View) -> Self {
        if beta.is(0.0) {
            blas::WEIGH.writing([scalar(alpha), Input::Value], [out])
        } else {
            blas::BLEND.updating([scalar(alpha), Input::Value, scalar(beta)], [out])
        }
    }

    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        let inputs =
            self.inputs.iter().filter_map(|input| if let Input::Read(read) = input { Some(read) } else { None });
        inputs.chain(&self.outputs)
    }

    /// The first output, by whose layout a kernel orders its work.
    pub fn output(&self) -> &Operand {
        &self.outputs[0]
    }

    /// How many matrices each output has.
    pub fn batch_count(&self) -> u32 {
        self.output().view.batch.count
    }

    pub fn rearrange(&mut self, change: &dyn Fn(&mut Operand)) {
        for input in &mut self.inputs {
            if let Input::Read(operand) = input {
                change(operand);
            }
        }
        self.outputs.iter_mut().for_each(change);
    }

    pub fn transpose(&mut self) {
        self.rearrange(&Operand::transpose);
        for input in &mut self.inputs {
            match input {
                Input::Row => *input = Input::Column,
                Input::Column => *input = Input::Row,
                _ => {}
            }
        }
    }

    /// Whether the function is given an element's indices, which cutting or flattening its operands would change.
    pub fn is_indexed(&self) -> bool {
        self.inputs.iter().any(|input| matches!(input, Input::Row | Input::Column))
    }

    /// Makes every operand a single row if all allow it, and says whether they did.
    pub fn flatten(&mut self) -> bool {
        let allowed = !self.is_indexed()
            && self.operands().all(|operand| operand.rest.is_empty() && operand.view.flat_stride().is_some());
        if allowed {
            self.rearrange(&|operand| _ = operand.view.flatten());
        }
        allowed
    }

    /// The same formula with each `Input::Value` read from memory, so that `map` can apply it.
    pub fn given(mut self, values: &View) -> Self {
        self.inputs.iter_mut().filter(|input| matches!(input, Input::Value)).for_each(|input| *input = read(values));
        self
    }
}
