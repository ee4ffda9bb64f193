//! Numbers the exports, and makes the call that JavaScript asks for by such a number.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::context::Context;
use super::repeats::Key;
use crate::array::Dtype;
use crate::call::{Arguments, Call, Export, Planned, Values, outcome};
use crate::compat::{LEVELS, PRECISIONS, Routine};
use crate::error::Result;
use crate::nn;

/// An export, and the adapter that reads its arguments if it is a BLAS routine.
pub type Entry = (&'static Export, Option<&'static Routine>);

/// An export's id is four times its place here, plus its place in `PRECISIONS`.
pub fn entries() -> impl Iterator<Item = Entry> {
    let routines = LEVELS.iter().copied().flatten().map(|routine| (&routine.export, Some(routine)));
    let others = nn::GROUPS.iter().copied().flatten();
    #[cfg(feature = "development")]
    let others = others.chain(super::trials::EXPORTS);
    routines.chain(others.map(|export| (export, None)))
}

#[wasm_bindgen]
impl Context {
    /// Returns the call's result, or a promise of it; `undefined` stands for an empty object.
    pub fn call(&self, id: usize, values: &Values, numbers: &[f64]) -> Result<JsValue> {
        let args = Arguments { values, numbers, buffers: &self.buffers };
        let key = Key::new(id, args);
        let known = self.repeats.borrow().find(&key).filter(|_| !self.gpu.is_recording());
        if let Some(plan) = known {
            return self.follow(&plan);
        }
        let Some(entry) = entries().nth(id / PRECISIONS.len()) else { fail!("no such export") };
        self.call_afresh(&key, entry, PRECISIONS[id % PRECISIONS.len()], args)
    }
}

impl Context {
    fn call_afresh(&self, key: &Key, (export, adapter): Entry, dtype: Dtype, args: Arguments) -> Result<JsValue> {
        let mut call = Call::new(&self.gpu, export, dtype, args);
        #[cfg(feature = "development")]
        call.work.status.clone_from(&self.status.borrow());
        match adapter {
            None => call.read_all()?,
            Some(routine) => {
                if let Some(quick_result) = routine.read(&mut call)? {
                    return Ok(quick_result);
                }
            }
        }
        let Planned { work, sinks, has_new_arrays } = call.plan()?;
        if work.needs_host() || has_new_arrays {
            return Ok(outcome::of(&self.gpu, work.queue(true)?, sinks));
        }
        let plan = Rc::new(work.plan);
        if !self.gpu.is_recording() {
            self.repeats.borrow_mut().keep(key, &plan);
        }
        self.follow(&plan)
    }
}
