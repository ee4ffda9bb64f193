//! Arguments reach wasm as numbers, from pkg-template/arguments.js. The elements of host arrays
//! stay outside wasm memory.

use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

use super::context::Context;
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::kernels::Factor;

/// The strings that an argument may be. Each option's values stand together.
pub const WORDS: [&str; 11] = [
    "no-transpose",
    "transpose",
    "conjugate-transpose",
    "lower",
    "upper",
    "unit",
    "non-unit",
    "left",
    "right",
    "row-major",
    "column-major",
];

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "object")]
    pub type Values;
    #[wasm_bindgen(method)]
    pub fn value(this: &Values, at: usize) -> JsValue;
    #[wasm_bindgen(method, catch)]
    fn summary(this: &Values, at: usize) -> std::result::Result<String, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub fn bytes(this: &Values, at: usize, count: f64) -> std::result::Result<Uint8Array, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub fn successor(this: &Values, at: usize, count: f64) -> std::result::Result<Function, JsValue>;
    #[wasm_bindgen(method)]
    pub fn reader(this: &Values, dtype: u32) -> Function;

    /// As JavaScript prints it.
    #[wasm_bindgen(js_name = String)]
    pub fn number_text(number: f64) -> String;
}

/// In the order of `Kind` in pkg-template/kinds.js.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Other,
    Absent,
    Number,
    Flag,
    Word,
    Complex,
    Host,
    Vector,
    Matrix,
    List,
}

#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    pub values: &'a Values,
    pub numbers: &'a [f64],
}

#[derive(Clone, Copy)]
pub struct Argument<'a> {
    all: Arguments<'a>,
    pub at: usize,
    pub class: Class,
    pub dtype: Dtype,
    /// A number, flag or word; a real part; the rows of an array; the length of a list.
    pub first: f64,
    /// An imaginary part; the columns of an array; where a list's items are.
    second: f64,
    origin: f64,
    /// A vector's stride or a matrix's leading dimension.
    pub step: f64,
    pub column_major: bool,
    /// Zero once an array is destroyed, and negative if it is on another device.
    buffer: f64,
}

impl<'a> Arguments<'a> {
    pub fn includes(self, class: Class) -> bool {
        self.numbers.iter().step_by(8).any(|&code| code == f64::from(class as u8))
    }

    pub fn get(self, at: usize) -> Argument<'a> {
        use Class::*;
        let absent = [Absent as u8 as f64, 0., 0., 0., 0., 0., 0., 0.];
        let [class, dtype, first, second, origin, step, column_major, buffer] =
            *self.numbers.as_chunks().0.get(at).unwrap_or(&absent);
        let class = [Other, Absent, Number, Flag, Word, Complex, Host, Vector, Matrix, List][class as usize];
        let (dtype, column_major) = (Dtype::ALL[dtype as usize], column_major != 0.0);
        Argument { all: self, at, class, dtype, first, second, origin, step, column_major, buffer }
    }
}

impl<'a> Argument<'a> {
    pub fn number(&self) -> Option<f64> {
        (self.class == Class::Number).then_some(self.first)
    }

    /// The items of a list, or else itself.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let (start, count) =
            if self.class == Class::List { (self.second as usize, self.first as usize) } else { (self.at, 1) };
        (start..start + count).map(move |at| self.all.get(at))
    }

    /// For "received …".
    pub fn summary(&self) -> String {
        self.all.values.summary(self.at).unwrap_or_default()
    }
}

/// "x", "x and y", "m, n, and k".
pub fn listing(names: &[&str], conjunction: &str) -> String {
    match names {
        [] => String::new(),
        [only] => (*only).into(),
        [first, last] => format!("{first} {conjunction} {last}"),
        [rest @ .., last] => format!("{}, {conjunction} {last}", rest.join(", ")),
    }
}

/// An operand's name and elements, and whether it is written.
pub type Usage<'a> = (&'static str, &'a View, bool);

/// Refuses an output that shares elements with another operand, unless `in_place` and it is exactly an input.
pub fn check_overlap(operands: &[Usage], in_place: bool) -> Result {
    for (at, (name, view, written)) in operands.iter().enumerate() {
        for (other_name, other, other_written) in &operands[at + 1..] {
            let harmless =
                !(*written || *other_written) || (in_place && written != other_written && view.coincides(other));
            ensure!(
                harmless || !view.overlaps(other),
                "{} and {} must not reference the same GPU buffer elements, since one is written",
                name.min(other_name),
                name.max(other_name)
            );
        }
    }
    Ok(())
}

impl Context {
    /// The whole of a GPU vector or matrix.
    pub(super) fn view(&self, name: &str, array: &Argument) -> Result<View> {
        ensure!(array.buffer >= 0.0, "{name} belongs to a different GPUDevice: arrays cannot be shared across devices");
        let Some(buffer) = self.buffer(array.buffer as u32) else {
            fail!(Destroyed, "{name} has been destroyed");
        };
        let mut view = View::new(buffer, array.dtype, array.first as u32, array.second as u32);
        view.origin = array.origin as i64;
        view.structure.bounds = array.dtype.digit_bits().map(|_| (0, view.buffer.used));
        let step = array.step as i64;
        (view.row_stride, view.col_stride) = if array.column_major { (1, step) } else { (step, 1) };
        Ok(view)
    }

    /// Refuses an operand that no binding can hold.
    pub(super) fn check_size(&self, name: &str, bytes: u64) -> Result {
        let limit = self.gpu.limits.max_storage_buffer_binding_size;
        ensure!(
            bytes <= limit,
            TooLarge,
            "{name} is too large for this device: it spans {bytes} bytes, and maxStorageBufferBindingSize is {limit}"
        );
        Ok(())
    }

    /// A one-element GPU vector.
    pub(super) fn element(&self, name: &str, value: &Argument, dtype: Dtype) -> Result<View> {
        ensure!(
            value.class == Class::Vector && value.first == 1.0 && value.dtype == dtype,
            "{name} must be a {}-backed GpuVector of length 1; received {}",
            dtype.class(),
            value.summary()
        );
        self.view(name, value)
    }

    /// A finite number, real or complex as `dtype` is, or a one-element GPU vector.
    pub(super) fn factor(&self, name: &str, value: &Argument, dtype: Dtype) -> Result<Factor> {
        match (value.class, dtype.is_complex()) {
            (Class::Vector, _) => return self.element(name, value, dtype).map(Factor::OnGpu),
            (Class::Number, false) => {}
            (Class::Complex, true) if value.dtype == dtype => {}
            (_, complex) => {
                let wanted = if complex { &dtype.class()[.."Complex32".len()] } else { "number" };
                fail!("{name} must be a {wanted} or a one-element GpuVector; received {}", value.summary());
            }
        }
        let (re, im) = (value.first, value.second);
        let subject = if matches!(name, "c" | "s") { "c and s" } else { name };
        ensure!(!re.is_nan() && !im.is_nan(), "{subject} must not be NaN");
        ensure!(re.is_finite() && im.is_finite(), "{name} must be finite");
        let factor = Factor::Known(dtype, dtype.encode(re, im));
        let fits = factor.known().is_some_and(|(re, im)| re.is_finite() && im.is_finite());
        ensure!(fits, "{name} must be finite in single precision, which ends at 3.4e38; received {}", value.summary());
        Ok(factor)
    }
}
