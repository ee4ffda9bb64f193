//! Turns an expression into steps on matrices, for the evaluator.

use crate::array::{Dtype, Tensor, View, for_elements, for_lines};
use crate::cpu::Work;
use crate::error::Result;
use crate::kernels::Factor;
use crate::kernels::evaluator::{Action, Steps};
use crate::kernels::formula::Input;
use crate::kernels::reduce::Terms;
use crate::math::expression::{Content, Expression, OPERATIONS, assign};

impl Expression {
    /// `out`, and then the arrays and indices that it reads. Weights are unpacked, since only whole matrices of them can be read.
    fn tensors(&self, work: &mut Work, out: &Tensor) -> Result<Vec<Tensor>> {
        let mut tensors = vec![out.clone()];
        for node in &self.nodes[..=self.root()] {
            tensors.push(match &node.content {
                Content::Array(weights) if weights.dtype().has_blocks() => weights.converted(work, Dtype::F32)?,
                Content::Array(tensor) => tensor.clone(),
                Content::Index(axis) => Tensor::counting(&out.start, &self.shape, *axis),
                _ => continue,
            });
        }
        Ok(tensors)
    }

    /// `views` are those of the arrays and indices.
    fn steps(&self, work: &mut Work, views: &[View]) -> Result<Steps> {
        let (mut steps, mut views, mut places) =
            (Steps::new(self.scalar), views.iter(), Vec::with_capacity(self.nodes.len()));
        for node in &self.nodes[..=self.root()] {
            let action = match &node.content {
                Content::Array(_) | Content::Index(_) => Action::Load(views.next().expect("each has a view").clone()),
                Content::Constant(number) => Action::Number(number.into()),
                Content::Parameter(Input::Scalar(factor)) => Action::Number(factor.value(work)?),
                Content::Parameter(Input::Hole(_, dtype, bits)) => {
                    Action::Number(Factor::Known(*dtype, *bits).value(work)?)
                }
                Content::Parameter(_) => unreachable!("a parameter is a number"),
                Content::Operation(code, operands) => {
                    let (operation, mut own) = (&OPERATIONS[*code], operands.map(|operand| places[operand]));
                    if operands.iter().any(|&operand| self.nodes[operand].is_complex) {
                        own[operation.tests()..operation.arity]
                            .iter_mut()
                            .for_each(|step| *step = steps.as_complex(*step));
                    }
                    let first = own[0];
                    own[operation.arity..].fill(first);
                    Action::Apply(operation.name, own)
                }
            };
            places.push(steps.push(action, node.is_complex));
        }
        Ok(steps)
    }

    /// `out` has the expression's shape, with some elements, and may be exactly one of the operands.
    pub fn store(self, work: &mut Work, out: &Tensor) -> Result {
        match self.only_array() {
            Some(x) if x.dtype() == out.dtype() => assign(work, x, out),
            _ => self.convert_into(work, out),
        }
    }

    /// The same, if it is not a plain copy.
    pub fn convert_into(self, work: &mut Work, out: &Tensor) -> Result {
        let views = for_elements(&self.tensors(work, out)?);
        self.steps(work, &views[1..])?.store(work, &views[0])
    }

    /// Makes it a single array that loads as the type that it computes in.
    pub fn stored(self, work: &mut Work) -> Result<Self> {
        if self.only_array().is_some_and(|x| !x.dtype().has_blocks()) {
            return Ok(self);
        }
        let (values, mut stored) =
            (Tensor::scratch(work, self.dtype(), &self.shape)?, Self::new(self.scalar, self.shape.clone()));
        stored.push_array(&values);
        self.store(work, &values).map(|()| stored)
    }

    /// Its elements as the terms of a reduction, and the vector that takes their totals. `out` has a size of 1 along the
    /// axes to reduce. For `keeps_order`, see `for_lines`. There must be some elements.
    pub fn terms(self, work: &mut Work, _: Dtype, out: &Tensor, keeps_order: bool) -> Result<(Terms, View)> {
        let tensors = self.tensors(work, &out.spread_over(&self.shape))?;
        let (views, leader) = for_lines(&tensors, &|axis| out.axes[axis].0 == 1, keeps_order);
        let leader = if self.only_array().is_some() { views.len() - 1 } else { leader };
        let terms = Terms { a: (&views[leader]).into(), steps: self.steps(work, &views[1..])? };
        Ok((terms, views[0].column_range(0..1)))
    }
}
