//! A neural-network operation, from its arguments to its plan. Shapes are the operation's to check.

use wasm_bindgen::JsValue;

use super::argument::{Argument, Arguments, Class, check_overlap, listing};
use super::context::Context;
use crate::array::Dtype;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Factor;
use crate::nn::call::{Call, Tensor, Value};
use crate::nn::operation::{Kind, Operation, Param, Place};

impl Context {
    pub(super) fn nn(&self, operation: &'static Operation, args: Arguments) -> Result<JsValue> {
        let mut call = Call { operation, values: Vec::with_capacity(operation.params.len()) };
        for (at, param) in operation.params.iter().enumerate() {
            let value = match (args.get(at), param.place) {
                (Argument { class: Class::Absent, .. }, Place::Named) => Value::Absent,
                (Argument { class: Class::Absent, .. }, Place::OrFirst) => self.value(param, args.get(0), &call)?,
                (given, _) => self.value(param, given, &call)?,
            };
            call.values.push(value);
        }

        let mut operands = Vec::new();
        for (param, value) in operation.params.iter().zip(&call.values) {
            match value {
                Value::Tensors(tensors) => {
                    operands.extend(tensors.iter().map(|tensor| (param.name, &tensor.view, param.written)))
                }
                Value::Factor(Factor::OnGpu(view)) => operands.push((param.name, view, false)),
                _ => {}
            }
        }
        // Planned first, since a wrong shape is the likelier cause of an overlap.
        let mut work = Work::new(&self.gpu);
        (operation.plan)(&mut work, &call)?;
        check_overlap(&operands, operation.in_place)?;
        self.conclude(operation.name, args, work, Vec::new())
    }

    fn value(&self, param: &Param, given: Argument, earlier: &Call) -> Result<Value> {
        let name = param.name;
        let refuse = |wanted: &str| fail!("{name} must be {wanted}; received {}", given.summary());
        let dtype = || earlier.first().view.dtype.computed();
        let whole = given.number().filter(|&number| f64::from(number as u32) == number);
        match param.kind {
            Kind::Flag if given.class == Class::Flag => Ok(Value::Whole(given.first as u32)),
            Kind::Flag => refuse("true or false"),
            Kind::Axis if whole.is_some_and(|axis| axis < 2.0) => Ok(Value::Whole(given.first as u32)),
            Kind::Axis => refuse("0 or 1"),
            Kind::Whole if whole.is_some() => Ok(Value::Whole(given.first as u32)),
            Kind::Element if given.class == Class::Number && (whole.is_some() || dtype() != Dtype::U32) => {
                Ok(Value::Factor(Factor::real(dtype(), given.first)))
            }
            Kind::Element if given.class != Class::Number => self.factor(name, &given, dtype()).map(Value::Factor),
            Kind::Whole | Kind::Element => refuse("an integer from 0 to 4294967295"),
            Kind::Factor => self.factor(name, &given, dtype()).map(Value::Factor),
            _ if param.listed => {
                given.items().map(|item| self.tensor(param, &item)).collect::<Result<_>>().map(Value::Tensors)
            }
            _ => Ok(Value::Tensors(vec![self.tensor(param, &given)?])),
        }
    }

    fn tensor(&self, param: &Param, given: &Argument) -> Result<Tensor> {
        let (name, is_vector, is_matrix) = (param.name, given.class == Class::Vector, given.class == Class::Matrix);
        let (fits, class) = match param.kind {
            Kind::Vector => (is_vector, "GpuVector"),
            Kind::Matrix => (is_matrix, "GpuMatrix"),
            _ => (is_vector || is_matrix, "GpuVector or GpuMatrix"),
        };
        let types = || listing(&param.types.iter().map(|dtype| dtype.class()).collect::<Vec<_>>(), "or");
        ensure!(
            fits && param.types.contains(&given.dtype),
            "{name} must be a {class} of {}; received {}",
            types(),
            given.summary()
        );
        let view = self.view(name, given)?;
        let window = view.window();
        self.check_size(name, window.end - window.start)?;
        Ok(Tensor { view, is_vector })
    }
}
