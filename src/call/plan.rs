//! The last step of a checked call: uploads its host arrays, notes what must come back, and runs its plan.

use super::outcome::Sink;
use super::stand_ins::place_stand_ins;
use super::{Absent, Array, Buffers, Call, Export, Param, Value};
use crate::array::{Tensor, View};
use crate::engine::Work;
use crate::error::Result;
use crate::math::expression::assign;

/// Runs an export's plan on values that have been checked.
pub fn plan(work: &mut Work, export: &Export, values: &mut [Value], buffers: &Buffers) -> Result {
    let detours = place_stand_ins(work, export, values, buffers)?;
    export.body.plan(work, values)?;
    detours.iter().try_for_each(|detour| assign(work, &detour.stand_in, &detour.output))
}

impl Call<'_> {
    /// A program runs without the host, and has nobody to return anything to.
    pub fn check_recordable(&self, has_host_arrays: bool) -> Result {
        if !self.work.engine.is_recording() || self.work.engine.is_rehearsing() {
            return Ok(());
        }
        ensure!(!has_host_arrays, "host arrays cannot be recorded: pass GPU arrays");
        for (Param { name, absent, is_formality, .. }, value) in self.params() {
            if let (Absent::Returned(_), Value::Absent, false) = (absent, value, is_formality) {
                fail!("a returned number needs the host, so it cannot be recorded: pass a GpuVector as {name}");
            }
        }
        Ok(())
    }

    fn reads_buffer_of(&self, output: &Tensor) -> bool {
        let mut inputs = self.params().filter(|(param, _)| !param.is_replaced()).flat_map(|(_, value)| value.arrays());
        inputs.any(|input| input.tensor.start.buffer.id == output.start.buffer.id)
    }

    /// Whether none of its outputs has any elements.
    pub fn has_nothing_to_make(&self) -> bool {
        let mut outputs = self.params().filter(|(param, _)| param.is_written()).flat_map(|(_, value)| value.arrays());
        outputs.all(|output| output.tensor.is_empty())
    }

    /// Comes before `plan`. Gives what to make of each of the work's readbacks.
    pub fn meet_host(&mut self) -> Result<Vec<Sink>> {
        let mut sinks = Vec::new();
        for (at, param) in self.export.params().iter().enumerate() {
            if let (Absent::Returned(key), Value::Absent) = (param.absent, &self.values[at]) {
                let view = match self.work.engine.is_recording() && param.is_formality {
                    true => View::scratch(&mut self.work, param.dtype(self.dtype), (1, 1), 1)?,
                    false => self.returned_number(param, key, &mut sinks)?,
                };
                self.values[at] = Value::Array(Array::new(view, true));
            } else if let Value::Array(Array { view, host: Some(place), .. }) = &self.values[at]
                && !self.work.engine.is_rehearsing()
            {
                let (given, bytes) = (self.args.get(*place), view.span().end);
                let count = bytes / view.dtype.bytes();
                self.work.engine.upload(&view.buffer, 0, &given.bytes(param.name, count)?)?;
                if param.is_written() {
                    sinks.push(Sink { key: Some(param.name), convert: given.array_reader(param.name, count)? });
                    self.work.read_back(&view.buffer, 0, bytes);
                }
            } else if let Value::Array(Array { tensor, .. }) = &self.values[at]
                && param.is_replaced()
                && !self.reads_buffer_of(tensor)
            {
                tensor.will_be_replaced(&mut self.work);
            }
        }
        Ok(sinks)
    }

    fn returned_number(&mut self, param: &Param, key: &'static str, sinks: &mut Vec<Sink>) -> Result<View> {
        let dtype = param.dtype(self.dtype);
        let view = self.room_for_host_array(key, dtype, 1)?;
        self.work.read_back(&view.buffer, 0, dtype.bytes());
        sinks.push(Sink { key: Some(key), convert: self.args.values.number_reader(dtype as u32) });
        Ok(view)
    }
}
