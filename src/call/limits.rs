//! Refuses operands that no binding can hold, and numbers that their type cannot.

use super::number_text;
use crate::array::{Dtype, Tensor};
use crate::engine::Engine;
use crate::error::Result;

/// The most elements in one array, as in pkg-template/arrays/storage.js.
pub const MAX_ELEMENTS: u64 = (1 << 31) - (1 << 20);

pub fn check_size(engine: &Engine, name: &str, bytes: u64) -> Result {
    let limit = engine.limits.max_storage_buffer_binding_size;
    ensure!(
        bytes <= limit,
        TooLarge,
        "{name} is too large for this device: it spans {bytes} bytes, and maxStorageBufferBindingSize is {limit}"
    );
    Ok(())
}

pub fn check_binding(engine: &Engine, name: &str, tensor: &Tensor) -> Result {
    check_size(engine, name, tensor.window_size())
}

/// Refuses a number that would silently become infinite, or zero.
pub fn check_number(number: f64, dtype: Dtype) -> Result {
    // From halfway between the largest number and the next power of two, and up to half the smallest.
    let (infinite_from, zero_up_to, range) = match dtype.real() {
        Dtype::F32 => (3.4028235677973366e38, 7.006492321624085e-46, "1.4e-45 to 3.4e38: use Float64Array"),
        Dtype::Bf16 => (3.39617752923046e38, 4.591774807899561e-41, "9.2e-41 to 3.39e38: use Float32Array"),
        Dtype::F16 => (65520.0, 2.9802322387695312e-8, "6e-8 to 65504: use Float32Array"),
        _ => return Ok(()),
    };
    let size = number.abs();
    ensure!(
        size == 0.0 || !size.is_finite() || zero_up_to < size && size < infinite_from,
        "{} is past the end of {}, whose sizes run from {range}",
        number_text(number),
        dtype.real().name()
    );
    Ok(())
}
