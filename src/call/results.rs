//! Allocates the results that a rule has asked for.

use std::rc::Rc;

use super::{Array, Call, MAX_ELEMENTS, Value, check_size};
use crate::array::shape::{self, MAX_RANK};
use crate::array::{Dtype, Tensor, View};
use crate::engine::{Buffer, Engine, Writes};
use crate::error::{Code, Error, Result};

/// A result that a call has allocated, with the id of its buffer.
pub struct Made {
    pub buffer: u32,
    pub shape: Vec<u32>,
    pub dtype: Dtype,
}

/// Refuses a result that no array can hold.
fn check_result(engine: &Engine, shape: &[u32], dtype: Dtype) -> Result {
    let (count, shown) = (shape::count(shape), || shape::shown(shape));
    ensure!(
        shape.len() <= MAX_RANK,
        "the result would have shape {}, and an array has at most {MAX_RANK} axes",
        shown()
    );
    let fits = count <= MAX_ELEMENTS && shape.iter().all(|&size| size <= i32::MAX as u32);
    ensure!(fits, TooLarge, "shape {} is too large for this device: an array holds {MAX_ELEMENTS} elements", shown());
    check_size(engine, "the result", count * dtype.bytes()).map_err(|error| error.within(&shown()))
}

/// Keeps a program's result from being read before the program has run.
fn hold_back(engine: &Rc<Engine>, buffer: &Rc<Buffer>) {
    if engine.is_recording() && buffer.used > 0 {
        let message = "the array was made inside record, and has no values until the program has run";
        engine.spoil(buffer, Error::new(Code::NotComputed, message));
    }
}

impl Call<'_> {
    /// Treats an output that JavaScript has just allocated as a result, all of which the plan will write.
    pub fn adopt_result(&mut self, buffer: &Rc<Buffer>) {
        hold_back(self.work.engine, buffer);
        self.work.touch(buffer, false, Writes::Whole);
    }

    /// All are checked before any is allocated.
    pub(super) fn make_results(&mut self) -> Result {
        let engine = self.work.engine;
        for value in &self.values {
            if let Value::Wanted { shape, dtype, .. } = value {
                check_result(engine, shape, *dtype)?;
            }
        }
        for value in &mut self.values {
            let Value::Wanted { shape, dtype, need } = value else { continue };
            let buffer = self.args.new_result(engine, shape, *dtype)?;
            self.made.push(Made { buffer: buffer.id, shape: shape.clone(), dtype: *dtype });
            hold_back(engine, &buffer);
            *value =
                Value::Array(Array { need: *need, ..Tensor::dense(&View::new(buffer, *dtype, 0, 0), shape).into() });
        }
        Ok(())
    }
}
