//! Cuts each operand out of the array that it came in, by the call's sizes, increments and leading dimensions.

use super::routine::Quirks;
use crate::array::{Band, Batch, View};
use crate::call::{
    Absent, Argument, Array, Call, Classes, Content, Kind, Param, Size, Sizes, Switch, Value, check_binding,
    check_size, number_text,
};
use crate::error::Result;

/// How an operand is stored in its array.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Vector,
    /// A vector that has no increment, as in LAPACK.
    Contiguous,
    Full,
    /// The array holds only diagonals: kl below the main one and ku above.
    Band,
    /// The same, with k diagonals on the side that `uplo` names.
    HalfBand,
    /// A vector that holds the lines of one triangle, end to end.
    Packed,
    /// A vector that holds several matrices. Their stride follows the leading dimension.
    Batch,
}

impl Form {
    /// None for a parameter that is no array, or is the number that the routine returns.
    pub fn of(param: &Param, quirks: &Quirks) -> Option<Self> {
        match (param.kind, param.absent) {
            (_, Absent::Returned(_)) => None,
            (Kind::Array(shape), _) if shape.classes() == Classes::Vector => Some(quirks.vectors),
            (Kind::Array(_), _) => Some(quirks.matrices),
            _ => None,
        }
    }

    /// Whether the array is followed by an increment or a leading dimension.
    pub fn has_step(self) -> bool {
        !matches!(self, Self::Contiguous | Self::Packed)
    }

    /// Whether that is a leading dimension.
    pub fn has_lines(self) -> bool {
        self.has_step() && self != Self::Vector
    }

    pub fn is_vector(self) -> bool {
        matches!(self, Self::Vector | Self::Contiguous)
    }

    pub fn is_band(self) -> bool {
        matches!(self, Self::Band | Self::HalfBand)
    }

    /// Whether on the GPU it is a `GpuMatrix`, or else a `GpuVector`.
    pub fn is_gpu_matrix(self) -> bool {
        self == Self::Full || self.is_band()
    }

    /// "incx" for x and "lda" for A. The length of an array without one depends on n instead.
    pub fn step_name(self, array: &str) -> String {
        match self {
            Self::Vector => format!("inc{array}"),
            Self::Contiguous | Self::Packed => "n".into(),
            _ => format!("ld{}", array.to_ascii_lowercase()),
        }
    }
}

/// An array argument, with the numbers that follow it.
pub struct Given<'a> {
    pub param: &'static Param,
    /// The parameter's place in the declaration.
    pub at: usize,
    pub form: Form,
    pub argument: Argument<'a>,
    /// The whole array, if it is on the GPU.
    pub gpu: Option<View>,
    pub step: f64,
    /// Between the matrices of a batch.
    pub stride: f64,
    pub column_major: bool,
    /// Whether a `GpuBatch` was given for a batch of matrices.
    pub is_batch: bool,
    /// The rows and columns of the operand, once the sizes have been read. A vector is one column.
    pub shape: (u32, u32),
    /// The rows and columns of what is stored, once the sizes and the layout have been read.
    pub stored: (u32, u32),
}

fn saturated(count: u64) -> u32 {
    count.min(u32::MAX.into()) as u32
}

impl Given<'_> {
    /// The operand's elements that its array holds.
    fn band(&self, sizes: &Sizes) -> Band {
        let (size, is_upper) = (|size| sizes.get(size).unwrap_or(0), sizes.is_on(Switch::Upper));
        match self.form {
            Form::Band => Band::around(size(Size::Below), size(Size::Above)),
            Form::HalfBand if is_upper => Band::around(0, size(Size::K)),
            Form::HalfBand => Band::around(size(Size::K), 0),
            Form::Packed if is_upper => Band::UPPER,
            Form::Packed => Band::LOWER,
            _ => Band::ALL,
        }
    }

    /// The rows and columns of what is stored, which for a band or a packed triangle is not the operand itself.
    pub fn stored_shape(&self, sizes: &Sizes) -> (u32, u32) {
        let (rows, cols) = self.shape;
        match self.form {
            Form::Band | Form::HalfBand if self.column_major => (saturated(self.band(sizes).width()), cols),
            Form::Band | Form::HalfBand => (rows, saturated(self.band(sizes).width())),
            Form::Packed => (saturated(u64::from(rows) * (u64::from(rows) + 1) / 2), 1),
            _ => (rows, cols),
        }
    }

    /// How many lines it has in memory, and how long they are.
    fn lines(&self) -> (u32, u32) {
        let (rows, cols) = self.stored;
        if self.column_major && self.form.has_lines() { (cols, rows) } else { (rows, cols) }
    }

    pub fn check_leading_dimension(&self, quirks: &Quirks, sizes: &Sizes) -> Result {
        let (name, length) = (self.param.name, self.lines().1);
        if self.step >= length.into() {
            return Ok(());
        }
        let as_stored = format!("{} of {name} as stored", if self.column_major { "rows" } else { "cols" });
        let least = if self.form.is_band() {
            "the number of diagonals"
        } else {
            (quirks.least_ld)(self, sizes).unwrap_or(&as_stored)
        };
        fail!(
            "{} must be >= {least}: it is {}, not {length} or more",
            self.form.step_name(name),
            number_text(self.step)
        );
    }

    pub fn check_gpu_matrix(&self) -> Result {
        let (Some(whole), Content::Array(placed)) = (&self.gpu, self.argument.content) else { return Ok(()) };
        if !self.argument.is_matrix() {
            return Ok(());
        }
        let leading = placed.leading;
        let (name, (rows, cols)) = (self.param.name, self.stored);
        ensure!(
            self.step == f64::from(leading),
            "{} must match {name}.lda, which is {leading}",
            self.form.step_name(name)
        );
        ensure!(
            whole.rows >= rows && whole.cols >= cols,
            "{name} is too small for the given sizes: it is {} × {}, and {rows} × {cols} is needed",
            whole.rows,
            whole.cols
        );
        Ok(())
    }

    /// The elements of a host array or GPU vector from the first that is used to the last.
    fn extent(&self, sizes: &Sizes) -> Result<u32> {
        let needed = match self.lines() {
            (0, _) | (_, 0) => 0.0,
            (count, length) => {
                let one = f64::from(count - 1) * self.step.abs() + f64::from(length);
                one + f64::from(sizes.get(Size::BatchCount).unwrap_or(1) - 1) * self.stride
            }
        };
        let (name, length) =
            (self.param.name, self.argument.host_length().or(self.argument.vector_length()).unwrap_or(0));
        ensure!(
            needed <= length.into(),
            "{name} does not have enough elements for the given sizes and {}: it has {length}, and needs {}",
            self.form.step_name(name),
            number_text(needed)
        );
        Ok(needed as u32)
    }

    /// What is stored, as a view of the vector that holds it.
    fn arrange(&self, vector: &View, sizes: &Sizes) -> View {
        let (count, length) = self.lines();
        // With a single line the step is never used, and may be too large to compute with.
        let step = if count > 1 && length > 0 { self.step.abs() as i64 } else { length.into() };
        let mut view = vector.arranged((count, length), (step * vector.row_stride, vector.row_stride));
        if let Some(count) = sizes.get(Size::BatchCount) {
            view.batch = Batch::new(count, (self.stride as i64).wrapping_mul(vector.row_stride));
        }
        match self.form.has_lines() {
            false if self.step < 0.0 => view.upside_down(),
            true if self.column_major => view.transposed(),
            _ => view,
        }
    }

    /// The operand that a view of band or packed storage stands for.
    fn unfolded(&self, stored: &View, sizes: &Sizes) -> View {
        let ((m, n), band) = (self.shape, self.band(sizes));
        // Column-major storage is the row-major storage of the transpose.
        match (self.form, self.column_major) {
            (Form::Packed, false) => stored.unpacked(n, band),
            (Form::Packed, true) => stored.unpacked(n, band.transposed()).transposed(),
            (_, false) => stored.unfolded(n, band),
            (_, true) => stored.transposed().unfolded(m, band.transposed()).transposed(),
        }
    }
}

/// Checks that each array holds what the sizes say, and gives the call a view of that.
pub fn locate(quirks: &Quirks, call: &mut Call, arrays: &[Given]) -> Result {
    // Every array is checked before any is given memory.
    let mut extents = Vec::with_capacity(arrays.len());
    for given in arrays {
        if given.form.has_lines() {
            given.check_leading_dimension(quirks, &call.sizes)?;
            given.check_gpu_matrix()?;
        }
        extents.push(if given.argument.is_matrix() { 0 } else { given.extent(&call.sizes)? });
    }
    for (given, &extent) in arrays.iter().zip(&extents).filter(|(given, _)| given.gpu.is_none()) {
        check_size(call.work.engine, given.param.name, u64::from(extent) * given.argument.dtype.bytes())?;
    }
    for (given, extent) in arrays.iter().zip(extents) {
        let name = given.param.name;
        let view = match &given.gpu {
            Some(whole) if given.form.is_gpu_matrix() => {
                whole.arranged(given.stored, (whole.row_stride, whole.col_stride))
            }
            Some(whole) => given.arrange(whole, &call.sizes),
            None => given.arrange(&call.room_for_host_array(name, given.argument.dtype, extent)?, &call.sizes),
        };
        let array = Array::new(view, given.form.is_vector());
        ensure!(
            given.form != Form::Batch || !given.param.is_written() || !array.tensor.repeats_elements(),
            "stride{name} must keep the matrices of {name} apart: with {}, two of them share an element",
            number_text(given.stride)
        );
        check_binding(call.work.engine, name, &array.tensor)?;
        let host = given.gpu.is_none().then_some(given.argument.at);
        call.values[given.at] = Value::Array(Array { host, ..array });
    }
    Ok(())
}

/// Replaces the views of band and packed storage by the matrices that they stand for. This comes after the check
/// for overlap, which needs the elements as they are stored.
pub fn unfold(call: &mut Call, arrays: &[Given]) {
    for given in arrays.iter().filter(|given| given.form.is_band() || given.form == Form::Packed) {
        if let Value::Array(array) = &mut call.values[given.at] {
            (array.view, array.band) = (given.unfolded(&array.view, &call.sizes), given.band(&call.sizes));
        }
    }
}
