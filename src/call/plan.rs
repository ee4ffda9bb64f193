//! The last step of a checked call: uploads its host arrays, allocates its results, and runs its plan.

use super::declaration::Access;
use super::outcome::Sink;
use super::{Absent, Array, Call, Dimensions, Kind, Param, Value, check_size};
use crate::array::View;
use crate::error::Result;
use crate::gpu::Work;

pub struct Planned<'a> {
    pub work: Work<'a>,
    /// What to make of each of the work's readbacks.
    pub sinks: Vec<Sink>,
    /// Whether it made new arrays, so that the same call again would need a new plan.
    pub has_new_arrays: bool,
}

impl<'a> Call<'a> {
    /// A program runs without the host, and has nobody to return anything to.
    pub fn check_recordable(&self, has_host_arrays: bool) -> Result {
        if !self.work.gpu.is_recording() || self.work.gpu.is_rehearsing() {
            return Ok(());
        }
        ensure!(!has_host_arrays, "host arrays cannot be recorded: pass GPU arrays");
        for (Param { name, absent, may_be_on_host, is_formality, .. }, value) in self.params() {
            if let (Absent::Allocated(_), Value::Absent, false) = (absent, value, is_formality) {
                ensure!(
                    !may_be_on_host,
                    "a returned number needs the host, so it cannot be recorded: pass a GpuVector as {name}"
                );
                fail!("a new array cannot be recorded: pass one as {name}");
            }
        }
        Ok(())
    }

    pub fn plan(mut self) -> Result<Planned<'a>> {
        let (mut sinks, mut has_new_arrays) = (Vec::new(), false);
        for (at, param) in self.export.params().iter().enumerate() {
            if let (Absent::Allocated(key), Kind::Array(shape), Value::Absent) =
                (param.absent, param.kind, &self.values[at])
            {
                let dimensions = self.wanted(shape, 0);
                let view = match param.may_be_on_host {
                    true if self.work.gpu.is_recording() && param.is_formality => {
                        View::scratch(&mut self.work, param.dtype(self.dtype), (1, 1), 1)?
                    }
                    true => self.returned_number(param, key, &mut sinks)?,
                    false => self.new_array(param, key, dimensions)?,
                };
                has_new_arrays |= !param.may_be_on_host;
                self.values[at] = Value::Array(Array::new(view, matches!(dimensions, Dimensions::Vector(_))));
            } else if let Value::Array(Array { view, host: Some(place), .. }) = &self.values[at]
                && !self.work.gpu.is_rehearsing()
            {
                let (given, bytes) = (self.args.get(*place), view.span().end);
                let count = bytes / view.dtype.bytes();
                self.work.gpu.upload(&view.buffer, 0, &given.bytes(param.name, count)?)?;
                if param.is_written() {
                    sinks.push(Sink { key: Some(param.name), convert: given.array_reader(param.name, count)? });
                    self.work.read_back(&view.buffer, 0, bytes);
                }
            } else if let (Access::Replaced, Value::Array(array)) = (param.access, &self.values[at]) {
                array.view.will_be_replaced(&mut self.work);
            }
        }
        self.export.body.plan(&mut self.work, &self.values)?;
        Ok(Planned { work: self.work, sinks, has_new_arrays })
    }

    fn returned_number(&mut self, param: &Param, key: &'static str, sinks: &mut Vec<Sink>) -> Result<View> {
        let dtype = param.dtype(self.dtype);
        let view = self.room_for_host_array(key, dtype, 1)?;
        self.work.read_back(&view.buffer, 0, dtype.bytes());
        sinks.push(Sink { key: Some(key), convert: self.args.values.number_reader(dtype as u32) });
        Ok(view)
    }

    fn new_array(&self, param: &Param, key: &str, dimensions: Dimensions) -> Result<View> {
        let (dtype, (rows, cols)) = (param.dtype(self.dtype), dimensions.rows_and_cols());
        let bytes = (u64::from(rows) * u64::from(cols)).saturating_mul(dtype.bytes());
        check_size(self.work.gpu, key, bytes)?;
        let buffer = self.work.gpu.allocate(bytes)?;
        let rank = if matches!(dimensions, Dimensions::Vector(_)) { 1 } else { 2 };
        self.args.hand_over(key, &buffer, dtype, &[rows, cols][..rank]);
        Ok(View::new(buffer, dtype, rows, cols))
    }
}
