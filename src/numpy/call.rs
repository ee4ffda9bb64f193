//! Reads a function's arguments, and finds the memory for its result.

use super::tensor::{Shape, Tensor};
use crate::array::{Dtype, View};
use crate::call::{Argument, Arguments, Content, check_binding, check_size};
use crate::error::{Code, Error, Result};
use crate::gpu::Work;
use crate::math::expression::convert;

/// The most elements in one array, as in pkg-template/arrays/storage.js.
const MAX_ELEMENTS: u64 = (1 << 31) - (1 << 20);

/// Which arrays a function can write its result straight into. Any other `out` gets it by a copy.
#[derive(Clone, Copy, PartialEq)]
pub enum Writes {
    /// Row-major ones without gaps, that share nothing with an input.
    Dense,
    /// Any that shares nothing with an input.
    AnyLayout,
    /// Those, and one that is exactly an input.
    InPlace,
}

pub struct Call<'a> {
    pub name: &'static str,
    pub work: Work<'a>,
    args: Arguments<'a>,
    /// An expression's steps; see `elementwise::evaluate`.
    pub steps: &'a [f64],
    next: usize,
    pub out: Option<Tensor>,
    inputs: Vec<View>,
    /// Where the result is until it is copied to `out`.
    detour: Option<View>,
}

fn tensor_of(work: &Work, given: &Argument, name: &str) -> Result<Tensor> {
    let rank = match given.content {
        Content::Vector { .. } => 1,
        Content::Matrix { .. } => 2,
        Content::Batch { .. } => 3,
        Content::List { .. } | Content::Host { .. } => {
            fail!("{name} must be a GPU array; received {}. Use array(…)", given.summary())
        }
        _ => fail!("{name} must be a GpuVector, GpuMatrix or GpuBatch; received {}", given.summary()),
    };
    let view = given.view(name)?;
    check_binding(work.gpu, name, &view)?;
    let view = if rank == 1 { view.arranged((1, view.rows), (0, view.row_stride)) } else { view };
    Ok(Tensor { view, rank })
}

impl<'a> Call<'a> {
    pub fn new(name: &'static str, work: Work<'a>, args: Arguments<'a>, steps: &'a [f64]) -> Result<Self> {
        let given = args.get(0);
        let out = (!given.is_absent()).then(|| tensor_of(&work, &given, "out")).transpose()?;
        ensure!(!given.dtype.has_blocks(), "out must not be a QuantizedMatrix, which cannot be written");
        Ok(Self { name, work, args, steps, next: 1, out, inputs: Vec::with_capacity(4), detour: None })
    }

    pub fn argument(&mut self) -> Argument<'a> {
        self.next += 1;
        self.args.get(self.next - 1)
    }

    /// Quantised weights are written out as f32 first.
    pub fn input(&mut self, given: &Argument, name: &str) -> Result<Tensor> {
        let tensor = tensor_of(&self.work, given, name)?;
        self.inputs.push(tensor.view.clone());
        if tensor.dtype().has_blocks() { tensor.computed_in(&mut self.work, Dtype::F32) } else { Ok(tensor) }
    }

    pub fn tensor(&mut self, name: &str) -> Result<Tensor> {
        let given = self.argument();
        self.input(&given, name)
    }

    /// The same, but quantised weights stay as they are, so no memory is taken yet.
    pub fn uncopied(&mut self, name: &str) -> Result<Tensor> {
        let given = self.argument();
        let tensor = tensor_of(&self.work, &given, name)?;
        self.inputs.push(tensor.view.clone());
        Ok(tensor)
    }

    /// A number that JavaScript has checked, or none.
    pub fn count(&mut self) -> Option<u32> {
        self.argument().number().map(|number| number as u32)
    }

    pub fn dtype(&mut self) -> Option<Dtype> {
        self.count().map(|code| Dtype::ALL[code as usize])
    }

    /// A list of sizes that JavaScript has checked, or none.
    pub fn shape(&mut self) -> Option<Shape> {
        let list = Some(self.argument()).filter(|given| matches!(given.content, Content::List { .. }))?;
        Some(Shape::new(&list.items().map(|size| size.number().unwrap_or(0.0) as u32).collect::<Vec<_>>()))
    }

    /// A flag for which leaving it out is a third possibility.
    pub fn choice(&mut self, name: &str) -> Result<Option<bool>> {
        let given = self.argument();
        match given.content {
            Content::Flag(flag) => Ok(Some(flag)),
            Content::Absent => Ok(None),
            _ => fail!("{name} must be true or false; received {}", given.summary()),
        }
    }

    pub fn flag(&mut self, name: &str) -> Result<bool> {
        Ok(self.choice(name)?.unwrap_or(false))
    }

    /// Allocates the result, or checks that `out` suits it. Returns none if it has no elements to compute.
    pub fn result(&mut self, shape: Shape, dtype: Dtype, writes: Writes) -> Result<Option<Tensor>> {
        let Some(out) = &self.out else {
            return self.new_array(shape, dtype).map(|new| Some(new).filter(|_| shape.len() > 0));
        };
        ensure!(
            (out.shape(), out.dtype()) == (shape, dtype),
            "out must have the result's shape {shape} and type {}; received {}",
            dtype.name(),
            self.args.get(0).summary()
        );
        if shape.len() == 0 {
            return Ok(None);
        }
        if self.inputs.iter().all(|input| input.buffer.id != out.view.buffer.id) {
            out.view.will_be_replaced(&mut self.work);
        }
        let is_in_the_way =
            |input: &View| input.overlaps(&out.view) && !(writes == Writes::InPlace && input.coincides(&out.view));
        if self.inputs.iter().any(is_in_the_way) || writes == Writes::Dense && !out.is_dense() {
            let detour = Tensor::scratch(&mut self.work, dtype, shape)?;
            self.detour = Some(detour.view.clone());
            return Ok(Some(detour));
        }
        Ok(Some(out.clone()))
    }

    /// Whether an array that the function writes besides its result shares memory with that, or with an input.
    pub fn is_in_the_way(&self, view: &View) -> bool {
        self.inputs.iter().chain(self.out.iter().map(|out| &out.view)).any(|other| other.overlaps(view))
    }

    /// Refuses a result that no array can hold.
    pub fn check_result(&self, shape: Shape, dtype: Dtype) -> Result {
        let fits = shape.len() <= MAX_ELEMENTS && shape.sizes.iter().all(|&size| size <= i32::MAX as u32);
        ensure!(fits, TooLarge, "shape {shape} is too large for this device: an array holds {MAX_ELEMENTS} elements");
        check_size(self.work.gpu, "the result", shape.len() * dtype.bytes())
            .map_err(|error| error.within(&shape.to_string()))
    }

    /// For a function that fills all of it.
    pub fn new_array(&mut self, shape: Shape, dtype: Dtype) -> Result<Tensor> {
        self.check_result(shape, dtype)?;
        let buffer = self.work.gpu.allocate(shape.len() * dtype.bytes())?;
        self.args.hand_over(&buffer, dtype, shape.as_slice());
        if self.work.gpu.is_recording() && shape.len() > 0 {
            let message = "the array was made inside record, and has no values until the program has run";
            self.work.gpu.spoil(&buffer, Error::new(Code::NotComputed, message));
        }
        let tensor = Tensor::dense(&View::new(buffer, dtype, 0, 0), shape);
        tensor.view.will_be_replaced(&mut self.work);
        Ok(tensor)
    }

    pub fn finish(mut self) -> Result<Work<'a>> {
        if let (Some(detour), Some(out)) = (&self.detour, &self.out) {
            convert(&mut self.work, detour, &out.view)?;
        }
        Ok(self.work)
    }
}

impl Argument<'_> {
    /// The place in `Shape::sizes` of the axis that this names, if it is given. Negative ones count from the end.
    pub fn axis(&self, shape: Shape) -> Result<Option<usize>> {
        if self.is_absent() {
            return Ok(None);
        }
        let rank = shape.rank as i32;
        let Some(axis) = (-rank..rank).find(|&axis| self.number() == Some(axis.into())) else {
            fail!(
                "axis must be an integer from -{rank} to {}, for shape {shape}; received {}",
                rank - 1,
                self.summary()
            );
        };
        Ok(Some((if axis < 0 { 3 + axis } else { 3 - rank + axis }) as usize))
    }
}
