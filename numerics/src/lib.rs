//! faer and RustFFT, for the few types that the engine on the processor needs. Their generic code takes minutes to compile.
//! In a crate of its own that happens once, and not after each change to src/cpu.

mod factorisations;
mod fourier;

pub use faer::{MatMut, MatRef, c64};
pub use rustfft::Fft;

pub use self::factorisations::{Factorise, Failure};
pub use self::fourier::plan_transform;

/// out ← factor · ab, or if it `adds`, out ← out + factor · ab
pub fn multiply_complex(out: MatMut<c64>, adds: bool, factor: c64, a: MatRef<c64>, b: MatRef<c64>) {
    let kept = if adds { faer::Accum::Add } else { faer::Accum::Replace };
    faer::linalg::matmul::matmul(out, kept, a, b, factor, faer::Par::Seq);
}
