//! A call that has been checked. Its plan runs when its turn comes, and in a program again and again.

use std::ops::Range;
use std::rc::Rc;

use js_sys::Uint8Array;
use wasm_bindgen::JsValue;

use crate::call::outcome::{self, Sink};
use crate::call::{Buffers, Export, Value, plan};
use crate::cpu::{Buffer, Outcome, Processor, Work};
use crate::engine::{Use, Writes};
use crate::error::Result;

#[derive(Clone)]
pub struct Job {
    pub export: &'static Export,
    pub values: Vec<Value>,
    /// What the front end knows of its buffers beforehand.
    pub uses: Vec<Use>,
    /// It does nothing while the first word of this is not zero.
    pub gate: Option<Rc<Buffer>>,
}

impl Job {
    /// Those of its outputs, or else of its inputs.
    pub fn buffers(&self, of_outputs: bool) -> impl Iterator<Item = &Rc<Buffer>> {
        let params = self.export.params().iter().zip(&self.values);
        let wanted =
            params.filter(move |(param, _)| if of_outputs { param.is_written() } else { !param.is_replaced() });
        wanted.flat_map(|(_, value)| value.arrays()).map(|array| &array.tensor.start.buffer)
    }

    fn is_skipped(&self) -> Result<bool> {
        self.gate.as_ref().map_or(Ok(false), |gate| Ok(gate.elements::<u32>(false)?[0].get() != 0))
    }

    /// It fails if there is no memory for it. A fault in its data only spoils its results, which `work` tells.
    pub fn run(mut self, work: &mut Work) -> Result {
        let outputs: Vec<_> = self.buffers(true).cloned().collect();
        work.uses = std::mem::take(&mut self.uses);
        let done = self.is_skipped().and_then(|is_skipped| match is_skipped {
            false => plan(work, self.export, &mut self.values, &Buffers::default()),
            // Its outputs keep what they have, so they must also keep a failure that they got from its inputs.
            true => {
                self.buffers(false).for_each(|input| work.touch(input, true, Writes::Nothing));
                Ok(())
            }
        });
        if let Err(error) = &done {
            work.report(&|| error.clone());
            outputs.iter().for_each(|output| work.touch(output, false, Writes::Part));
        }
        done
    }
}

/// What a call that has run resolves to.
pub fn outcome_of(work: &Work, done: Result, sinks: &[Sink]) -> Outcome {
    let failure = work.conclude();
    done?;
    if sinks.is_empty() {
        return Ok(JsValue::UNDEFINED);
    }
    failure.map_or(Ok(()), Err)?;
    let cells =
        |(buffer, range): &(Rc<Buffer>, Range<usize>)| Ok(&buffer.elements::<u8>(false)?[range.clone()] as *const [_]);
    let ranges = work.readbacks.iter().map(cells).collect::<Result<Vec<_>>>()?;
    // SAFETY: the work holds these buffers. Each sink copies its bytes at once, before the memory can grow.
    let mut views = ranges.into_iter().map(|bytes| unsafe { Uint8Array::view(&*(bytes as *const [u8])) });
    outcome::gather(sinks, &mut views).map(Into::into)
}

/// A task of one part.
pub fn task(
    engine: &Rc<Processor>,
    action: impl FnOnce(&mut Work) -> Outcome + 'static,
) -> Box<dyn FnMut() -> Option<Outcome>> {
    let (engine, mut action) = (engine.clone(), Some(action));
    Box::new(move || action.take().map(|action| action(&mut Work::new(&engine))))
}
