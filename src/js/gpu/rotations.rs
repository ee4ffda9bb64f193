//! Exports the routines that make rotations to pkg-template/rotations.js, which checks and rounds the numbers.

use wasm_bindgen::prelude::*;

use crate::math::rotations;

#[wasm_bindgen]
pub fn rotg(a: f64, b: f64) -> Vec<f64> {
    rotations::rotg(a, b).into()
}

#[wasm_bindgen(js_name = complexRotg)]
pub fn complex_rotg(a_re: f64, a_im: f64, b_re: f64, b_im: f64) -> Vec<f64> {
    rotations::complex_rotg([a_re, a_im], [b_re, b_im]).into()
}

#[wasm_bindgen]
pub fn rotmg(d1: f64, d2: f64, x1: f64, y1: f64) -> Vec<f64> {
    rotations::rotmg(d1, d2, x1, y1).into()
}
