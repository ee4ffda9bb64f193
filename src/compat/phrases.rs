//! Messages that differ between routines. Programs written for wgblas match parts of them, so their wording is fixed.

use super::arrays::Given;
use crate::call::{Size, Sizes, Switch, listing};

pub fn least_ld_of_level_2(a: &Given, sizes: &Sizes) -> Option<&'static str> {
    let is_oblong = sizes.get(Size::M).is_some_and(|m| Some(m) != sizes.get(Size::N));
    Some(if a.column_major && is_oblong { "n in row-major and >= m in column-major" } else { "n" })
}

/// For the routines whose square A stands on the left or the right.
pub fn least_ld_by_side(array: &Given, sizes: &Sizes) -> Option<&'static str> {
    (array.param.name == "A").then_some(if sizes.is_on(Switch::RightSide) { "n" } else { "m" })
}

/// For the routines that update a square C.
pub fn least_ld_of_update(array: &Given, _: &Sizes) -> Option<&'static str> {
    array.param.is_written().then_some("n")
}

fn host_class(arrays: &[Given]) -> &'static str {
    arrays[0].argument.dtype.name()
}

fn names<'a>(arrays: impl Iterator<Item = &'a Given<'a>>) -> Vec<&'static str> {
    arrays.map(|given| given.param.name).collect()
}

pub fn mixed_vectors(arrays: &[Given]) -> String {
    format!("x and y must be the same type: both {} or both GpuVector", host_class(arrays))
}

/// Whether the vectors are on the GPU, or nothing if they disagree among themselves.
fn vectors_on_gpu(arrays: &[Given]) -> Option<bool> {
    let mut places = arrays.iter().filter(|given| given.form.is_vector()).map(|given| given.gpu.is_some());
    places.next().filter(|&first| places.all(|place| place == first))
}

pub fn mixed_matrix_and_vectors(arrays: &[Given]) -> String {
    let has_two = arrays.iter().filter(|given| given.form.is_vector()).count() == 2;
    match (vectors_on_gpu(arrays), has_two) {
        (None, _) => mixed_vectors(arrays),
        (Some(false), true) => "x and y must be GpuVectors when A is a GpuMatrix".into(),
        (Some(true), true) => "A must be a GpuMatrix when x and y are GpuVectors".into(),
        (Some(false), false) => "x must be a GpuVector when A is a GpuMatrix".into(),
        (Some(true), false) => "A must be a GpuMatrix when x is a GpuVector".into(),
    }
}

pub fn mixed_packed_and_vectors(arrays: &[Given]) -> String {
    match vectors_on_gpu(arrays) {
        None => mixed_vectors(arrays),
        Some(_) => format!("AP and x must be the same type: both {} or both GpuVector", host_class(arrays)),
    }
}

pub fn mixed_product(arrays: &[Given]) -> String {
    let inputs = names(arrays.iter().filter(|given| !given.param.is_written()));
    if arrays.iter().any(|given| given.param.is_written() && given.gpu.is_none()) {
        return format!("C must be a GpuMatrix when {} is a GpuMatrix", listing(&inputs, "or"));
    }
    let article = if inputs.len() == 1 { "a " } else { "" };
    format!("{} must be {article}GpuMatrix when C is a GpuMatrix", listing(&inputs, "and"))
}

pub fn mixed_triangular_product(arrays: &[Given]) -> String {
    format!("A and B must both be GpuMatrix or both be {}", host_class(arrays))
}

pub fn mixed_batch(arrays: &[Given]) -> String {
    format!("A, B, and C must be the same type: all {} or all GpuVector", host_class(arrays))
}

pub fn mixed_system(arrays: &[Given]) -> String {
    format!("{} must be all host arrays or all GPU arrays", listing(&names(arrays.iter()), "and"))
}
