//! A scalar such as α, whose value may be known now or only to the GPU.

use crate::array::{Dtype, View};

#[derive(Clone)]
pub enum Factor {
    /// Its type and its bits.
    Known(Dtype, [u32; 4]),
    /// One element, which the kernel reads when it runs. A batch may have one for each matrix.
    OnGpu(View),
}

impl Factor {
    pub fn real(dtype: Dtype, value: f64) -> Self {
        Self::Known(dtype, dtype.encode(value, 0.0))
    }

    pub fn known(&self) -> Option<(f64, f64)> {
        let Self::Known(dtype, bits) = self else { return None };
        let part = |index: usize| match dtype.is_double() {
            true => f64::from_bits(u64::from(bits[2 * index]) | u64::from(bits[2 * index + 1]) << 32),
            false => f32::from_bits(bits[index]).into(),
        };
        Some((part(0), part(1)))
    }

    /// Whether it is known to be this real number.
    pub fn is(&self, value: f64) -> bool {
        self.known() == Some((value, 0.0))
    }
}
