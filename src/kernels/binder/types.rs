//! Element types in WGSL. Memory is always bound as integers, so that moving data keeps its bits.

use crate::array::Dtype;
use crate::gpu::{Source, sources};

sources! {
    F32 = "scalar/f32.wgsl";
    F32_DIVIDE = "scalar/f32_divide.wgsl";
    F32_EXPONENTIALS = "scalar/f32_exponentials.wgsl";
    F64 = "scalar/f64.wgsl";
    F64_DIVIDE = "scalar/f64_divide.wgsl";
    F64_SUM = "scalar/f64_sum.wgsl";
    REAL = "scalar/real.wgsl";
    COMPLEX = "scalar/complex.wgsl";
    U32 = "scalar/u32.wgsl";
}

/// The files that give `Scalar` its arithmetic.
pub fn vocabulary(dtype: Dtype) -> &'static [&'static Source] {
    static VOCABULARIES: [&[&Source]; 5] = [
        &[&F32, &F32_DIVIDE, &F32_EXPONENTIALS, &REAL],
        &[&F64, &F64_SUM, &F64_DIVIDE, &REAL],
        &[&F32, &F32_DIVIDE, &COMPLEX],
        &[&F64, &F64_SUM, &F64_DIVIDE, &COMPLEX],
        &[&U32],
    ];
    VOCABULARIES[(dtype.computed() as usize).min(4)]
}

/// Roughly what one multiply-add costs, in f32 operations.
pub fn operation_cost(dtype: Dtype) -> u64 {
    2 * if dtype.is_double() { 64 } else { 1 } * if dtype.is_complex() { 4 } else { 1 }
}

/// The type of a loaded element.
pub fn name(dtype: Dtype) -> &'static str {
    match dtype {
        Dtype::F32 | Dtype::Bf16 | Dtype::Q8 | Dtype::Q4 => "f32",
        Dtype::F64 => "vec2u",
        Dtype::C32 => "vec2f",
        Dtype::C64 => "vec4u",
        Dtype::U32 => "u32",
    }
}

pub fn pack(dtype: Dtype, count: u32) -> String {
    match (name(dtype), count) {
        ("f32" | "u32", 4) => format!("vec4<{}>", name(dtype)),
        (name, _) => format!("array<{name}, {count}>"),
    }
}

/// Element `index` of those held in `words`.
pub fn decode(dtype: Dtype, words: &[String], index: usize) -> String {
    let size = (dtype.bytes() as usize / 4).max(1);
    let own = || words[index * size..][..size].join(", ");
    match dtype {
        Dtype::Bf16 if index.is_multiple_of(2) => format!("bitcast<f32>({} << 16u)", words[index / 2]),
        Dtype::Bf16 => format!("bitcast<f32>({} & 0xffff0000u)", words[index / 2]),
        Dtype::F32 => format!("bitcast<f32>({})", own()),
        Dtype::C32 => format!("bitcast<vec2f>(vec2u({}))", own()),
        _ => format!("{}({})", name(dtype), own()),
    }
}

/// The words that hold `values`.
pub fn encode(dtype: Dtype, values: &[String]) -> Vec<String> {
    if dtype == Dtype::Bf16 {
        return values
            .chunks(2)
            .map(|pair| format!("bf16_bits({}) | (bf16_bits({}) << 16u)", pair[0], pair[1]))
            .collect();
    }
    let words = |value: &String| match dtype.bytes() / 4 {
        1 => vec![format!("bitcast<u32>({value})")],
        size => (0..size).map(|word| format!("bitcast<u32>({value}[{word}])")).collect(),
    };
    values.iter().flat_map(words).collect()
}
