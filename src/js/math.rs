//! Makes the call of `ferroblas/math` that JavaScript asks for by its number.

use wasm_bindgen::prelude::*;

use super::context::Context;
use crate::call::{Arguments, Values};
use crate::error::Result;
use crate::gpu::Work;
use crate::numpy::{Call, FUNCTIONS};

#[wasm_bindgen]
impl Context {
    /// Nobody waits for it. If the GPU fails later, the result is spoiled, and reading it tells why.
    pub fn compute(&self, id: usize, values: &Values, numbers: &[f64], steps: &[f64]) -> Result {
        let (name, function) = FUNCTIONS[id];
        let mut call =
            Call::new(name, Work::new(&self.gpu), Arguments { values, numbers, buffers: &self.buffers }, steps)?;
        #[cfg(feature = "development")]
        call.work.status.clone_from(&self.status.borrow());
        function(&mut call)?;
        let work = call.finish()?;
        self.gpu.record(&work.plan).unwrap_or_else(|| work.queue_unawaited())
    }
}
