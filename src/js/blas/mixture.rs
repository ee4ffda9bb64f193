//! Explains a call that has some arrays on the host and some on the GPU, in wgblas's phrases.

use super::parse::Given;
use crate::array::Dtype;
use crate::blas::routine::Kind;

pub fn mixture(arrays: &[Given], dtype: Dtype) -> String {
    let find = |name: &str| arrays.iter().find(|given| given.declared.name == name).map(|given| given.gpu.is_some());
    let class = dtype.class();
    let phrase = match (find("x"), find("y"), find("A"), find("B"), find("C")) {
        _ if matches!(arrays[0].declared.kind, Kind::Batch(_)) => {
            return format!("A, B, and C must be the same type: all {class} or all GpuVector");
        }
        (Some(x), Some(y), ..) if x != y => {
            return format!("x and y must be the same type: both {class} or both GpuVector");
        }
        (Some(_), _, None, ..) => return format!("AP and x must be the same type: both {class} or both GpuVector"),
        (Some(false), Some(_), ..) => "x and y must be GpuVectors when A is a GpuMatrix",
        (Some(true), Some(_), ..) => "A must be a GpuMatrix when x and y are GpuVectors",
        (Some(false), ..) => "x must be a GpuVector when A is a GpuMatrix",
        (Some(true), ..) => "A must be a GpuMatrix when x is a GpuVector",
        (.., None) => return format!("A and B must both be GpuMatrix or both be {class}"),
        (.., Some(_), Some(false)) => "C must be a GpuMatrix when A or B is a GpuMatrix",
        (.., Some(_), Some(true)) => "A and B must be GpuMatrix when C is a GpuMatrix",
        (.., Some(false)) => "C must be a GpuMatrix when A is a GpuMatrix",
        (.., Some(true)) => "A must be a GpuMatrix when C is a GpuMatrix",
    };
    phrase.into()
}
