//! Numbers the exports, and reads a call of each kind.

use wasm_bindgen::JsValue;

use crate::array::Dtype;
use crate::call::{Call, Export};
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
    /// Nobody waits for it. If it fails later, its results are spoiled, and reading them tells why.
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

pub fn entry(mut place: usize) -> Option<Entry> {
    if let Some(primitive) = find(&primitives::GROUPS, &mut place) {
        return Some((&primitive.export, Edge::Primitive(primitive)));
    }
    if let Some(routine) = find(&LEVELS, &mut place) {
        return Some((&routine.export, Edge::Blas(routine)));
    }
    let export = find(&nn::GROUPS, &mut place);
    #[cfg(feature = "development")]
    let export = export.or(super::gpu::trials::EXPORTS.get(place));
    Some((export?, Edge::Operation))
}

/// An export's id is four times its place, plus that of its type in `PRECISIONS`.
pub fn by_id(id: usize) -> Result<(Entry, Dtype)> {
    let Some(entry) = entry(id / PRECISIONS.len()) else { fail!("no such export") };
    Ok((entry, PRECISIONS[id % PRECISIONS.len()]))
}

impl Edge {
    pub fn is_primitive(self) -> bool {
        matches!(self, Self::Primitive(_))
    }

    /// Reads and checks the arguments. If there is nothing to compute, it gives the call's result.
    ///
    /// `ferroblas/layers` makes calls of `nn` that nobody waits for, as nobody does for a primitive. For those, `result` is the
    /// id of the new buffer that the call fills, or 0 if it has none.
    pub fn read(self, call: &mut Call, result: Option<u32>) -> Result<Option<JsValue>> {
        if let Self::Blas(routine) = self {
            return routine.read(call);
        }
        call.read_all()?;
        if self.is_primitive() && call.has_nothing_to_make() {
            return Ok(Some(JsValue::UNDEFINED));
        }
        if let Some(buffer) = result.and_then(|id| call.args.buffers.get(id)) {
            call.adopt_result(&buffer);
        }
        Ok(None)
    }
}
