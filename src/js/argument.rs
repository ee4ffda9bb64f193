//! Objects reach wasm already described by pkg-template/arguments.js, so no caller's getter or
//! proxy runs here, and the elements of host arrays stay outside wasm memory.

use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

use super::context::Context;
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::kernels::Factor;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "object")]
    pub type Described;
    #[wasm_bindgen(method, getter = kind)]
    fn kind_code(this: &Described) -> u32;
    #[wasm_bindgen(method, getter = code)]
    fn dtype_code(this: &Described) -> u32;
    /// What it is, for messages.
    #[wasm_bindgen(method, getter)]
    fn label(this: &Described) -> String;

    // Arrays. A vector is one column.
    #[wasm_bindgen(method, getter)]
    pub fn rows(this: &Described) -> u32;

    // Host arrays.
    #[wasm_bindgen(method, getter)]
    pub fn source(this: &Described) -> JsValue;
    /// The first `count` elements.
    #[wasm_bindgen(method, catch)]
    pub fn bytes(this: &Described, count: f64) -> std::result::Result<Uint8Array, JsValue>;
    /// A function from the new bytes of the first `count` elements to the new array.
    #[wasm_bindgen(method, catch)]
    pub fn successor(this: &Described, count: f64) -> std::result::Result<Function, JsValue>;

    // GPU arrays.
    #[wasm_bindgen(method, getter)]
    fn cols(this: &Described) -> u32;
    #[wasm_bindgen(method, getter)]
    fn origin(this: &Described) -> f64;
    /// A vector's stride or a matrix's leading dimension.
    #[wasm_bindgen(method, getter)]
    pub fn step(this: &Described) -> f64;
    #[wasm_bindgen(method, getter = columnMajor)]
    pub fn column_major(this: &Described) -> bool;
    #[wasm_bindgen(method, getter)]
    fn device(this: &Described) -> JsValue;
    /// Zero once the array is destroyed.
    #[wasm_bindgen(method, getter = bufferId)]
    fn buffer_id(this: &Described) -> u32;

    // Complex numbers.
    #[wasm_bindgen(method, getter)]
    fn re(this: &Described) -> f64;
    #[wasm_bindgen(method, getter)]
    fn im(this: &Described) -> f64;
}

/// In the order of `Kind` in pkg-template/kinds.js.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Other,
    Host,
    Vector,
    Matrix,
    Complex,
}

impl Described {
    pub fn class(&self) -> Class {
        const ALL: [Class; 5] = [Class::Other, Class::Host, Class::Vector, Class::Matrix, Class::Complex];
        if self.is_object() { ALL[self.kind_code() as usize] } else { Class::Other }
    }

    pub fn dtype(&self) -> Dtype {
        Dtype::ALL[self.dtype_code() as usize]
    }

    /// For "received …".
    pub fn summary(&self) -> String {
        if self.is_object() {
            return self.label();
        }
        match (self.as_string(), self.as_f64()) {
            (Some(text), _) => format!("'{}'", text.chars().take(40).collect::<String>()),
            (_, Some(number)) => number_text(number),
            _ if self.is_null() => "null".into(),
            _ if self.is_undefined() => "undefined".into(),
            _ => format!("a {}", self.js_typeof().as_string().unwrap_or_default()),
        }
    }
}

/// As JavaScript prints it, which also keeps Rust's float formatting out of the wasm.
pub fn number_text(number: f64) -> String {
    js_sys::Number::from(number).to_string_with_radix(10).map(String::from).unwrap_or_default()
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

impl Context {
    /// The whole of a GPU vector or matrix.
    pub(super) fn view(&self, name: &str, array: &Described) -> Result<View> {
        ensure!(array.device() == self.device, "{name} belongs to a different GPUDevice");
        let Some(buffer) = self.buffer(array.buffer_id()) else {
            fail!(Destroyed, "{name} has been destroyed");
        };
        let mut view = View::new(buffer, array.dtype(), array.rows(), array.cols());
        view.origin = array.origin() as i64;
        let step = array.step() as i64;
        (view.row_stride, view.col_stride) = if array.column_major() { (1, step) } else { (step, 1) };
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
    pub(super) fn element(&self, name: &str, value: &Described, dtype: Dtype) -> Result<View> {
        ensure!(
            value.class() == Class::Vector && value.rows() == 1 && value.dtype() == dtype,
            "{name} must be a {}-backed GpuVector of length 1; received {}",
            dtype.class(),
            value.summary()
        );
        self.view(name, value)
    }

    /// A finite number, real or complex as `dtype` is, or a one-element GPU vector.
    pub(super) fn factor(&self, name: &str, value: &Described, dtype: Dtype) -> Result<Factor> {
        let (re, im) = match (value.as_f64(), dtype.is_complex()) {
            (Some(number), false) => (number, 0.0),
            _ if value.class() == Class::Vector => return self.element(name, value, dtype).map(Factor::OnGpu),
            (_, true) if value.class() == Class::Complex && value.dtype() == dtype => (value.re(), value.im()),
            (_, complex) => {
                let wanted = if complex { dtype.class().trim_end_matches("Array") } else { "number" };
                fail!("{name} must be a {wanted} or a one-element GpuVector; received {}", value.summary());
            }
        };
        let subject = if matches!(name, "c" | "s") { "c and s" } else { name };
        ensure!(!re.is_nan() && !im.is_nan(), "{subject} must not be NaN");
        ensure!(re.is_finite() && im.is_finite(), "{name} must be finite");
        Ok(Factor::Known(dtype, dtype.encode(re, im)))
    }
}
