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
use crate::primitives::{self, Primitive};

/// How an export is called. All three go through src/call.
#[derive(Clone, Copy)]
pub enum Edge {
    /// It has an adapter that reads its arguments, and returns a promise.
    Blas(&'static Routine),
    /// It returns a promise.
    Operation,
    /// Nobody waits for it. If the GPU fails later, its results are spoiled, and reading them tells why.
    Primitive(&'static Primitive),
}

pub type Entry = (&'static Export, Edge);

/// Finds an item by its place in several lists end to end. If they are too short, `place` is reduced by their length.
fn find<T>(lists: &[&'static [T]], place: &mut usize) -> Option<&'static T> {
    for list in lists {
        if *place < list.len() {
            return Some(&list[*place]);
        }
        *place -= list.len();
    }
    None
}

/// An export's id is four times its place, plus that of its type in `PRECISIONS`.
pub fn entry(mut place: usize) -> Option<Entry> {
    if let Some(primitive) = find(&primitives::GROUPS, &mut place) {
        return Some((&primitive.export, Edge::Primitive(primitive)));
    }
    if let Some(routine) = find(&LEVELS, &mut place) {
        return Some((&routine.export, Edge::Blas(routine)));
    }
    let export = find(&nn::GROUPS, &mut place);
    #[cfg(feature = "development")]
    let export = export.or(super::trials::EXPORTS.get(place));
    Some((export?, Edge::Operation))
}

#[wasm_bindgen]
impl Context {
    /// Returns the call's result, or a promise of it; `undefined` stands for an empty object.
    pub fn call(&self, id: usize, values: &Values, numbers: &[f64]) -> Result<JsValue> {
        let Some(entry) = entry(id / PRECISIONS.len()) else { fail!("no such export") };
        let is_primitive = matches!(entry.1, Edge::Primitive(_));
        let key = Key::new(id, Arguments { values, numbers, buffers: &self.buffers }, is_primitive);
        match self.repeats.borrow().find(&key).filter(|_| !self.gpu.is_recording()) {
            Some(known) if !is_primitive => return self.follow(&known.plan),
            // A failure may be that of an earlier call's buffer, which this one does not use.
            Some(known) if known.plan.failed_creation().is_none() => {
                let plan = Rc::new(known.reused_for(&self.gpu, key)?);
                return self.gpu.queue_unawaited(&plan, Vec::new()).map(|()| JsValue::UNDEFINED);
            }
            _ => {}
        }
        self.call_afresh(key, entry, PRECISIONS[id % PRECISIONS.len()])
    }
}

impl Context {
    fn call_afresh(&self, key: Key, (export, edge): Entry, dtype: Dtype) -> Result<JsValue> {
        let mut call = Call::new(&self.gpu, export, dtype, key.args);
        #[cfg(feature = "development")]
        call.work.status.clone_from(&self.status.borrow());
        match edge {
            Edge::Blas(routine) => {
                if let Some(quick_result) = routine.read(&mut call)? {
                    return Ok(quick_result);
                }
            }
            Edge::Operation | Edge::Primitive(_) => call.read_all()?,
        }
        let is_primitive = matches!(edge, Edge::Primitive(_));
        if is_primitive && call.has_nothing_to_make() {
            return Ok(JsValue::UNDEFINED);
        }
        let results = std::mem::take(&mut call.made);
        let Planned { work, sinks } = call.plan()?;
        if work.needs_host() && !self.gpu.is_rehearsing() {
            return Ok(outcome::of(&self.gpu, work.queue(true)?, sinks));
        }
        let plan = Rc::new(work.plan);
        if !self.gpu.is_recording() {
            self.repeats.borrow_mut().keep(key, &plan, results);
            if is_primitive {
                return self.gpu.queue_unawaited(&plan, Vec::new()).map(|()| JsValue::UNDEFINED);
            }
        }
        self.follow(&plan)
    }
}
