//! Refuses operands that no binding can hold.

use crate::array::View;
use crate::error::Result;
use crate::gpu::Gpu;

pub fn check_size(gpu: &Gpu, name: &str, bytes: u64) -> Result {
    let limit = gpu.limits.max_storage_buffer_binding_size;
    ensure!(
        bytes <= limit,
        TooLarge,
        "{name} is too large for this device: it spans {bytes} bytes, and maxStorageBufferBindingSize is {limit}"
    );
    Ok(())
}

pub fn check_binding(gpu: &Gpu, name: &str, view: &View) -> Result {
    let window = view.window();
    check_size(gpu, name, window.end - window.start)
}
