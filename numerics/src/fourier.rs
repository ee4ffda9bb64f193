//! Plans Fourier transforms. All are in double precision, since RustFFT's code for each precision is a large download.

use std::sync::Arc;

use rustfft::algorithm::{BluesteinsAlgorithm, Dft, MixedRadix};
use rustfft::{Fft, FftDirection, FftPlannerWasmSimd};

/// For a factor under this, plain sums are more accurate than Bluestein's method, and not much slower.
const SHORT: usize = 128;

/// The forward transform of a length, of which `smooth` is the part that has only small prime factors. RustFFT would take the
/// rest by Rader's method, whose errors are large. Bluestein's turns the whole into a convolution of the length `working`.
pub fn plan_transform(length: usize, smooth: usize, working: usize) -> Arc<dyn Fft<f64>> {
    // A planner keeps all that it has planned, so each is used once.
    let planned = |length| FftPlannerWasmSimd::new().expect("the build has SIMD").plan_fft_forward(length);
    match length / smooth {
        1 => planned(length),
        rest @ ..SHORT => Arc::new(MixedRadix::new(Arc::new(Dft::new(rest, FftDirection::Forward)), planned(smooth))),
        _ => Arc::new(BluesteinsAlgorithm::new(length, planned(working))),
    }
}
