//! Writes element types in WGSL, and the expressions that convert them from and to words. Memory is
//! always bound as integers, so that moving data keeps its bits.

use crate::array::{Dtype, Storage};
use crate::shaders::Source;
use crate::shaders::scalar::{
    COMPLEX, F32, F32_DIVIDE, F32_EXPONENTIALS, F64, F64_CONVERT, F64_DIVIDE, F64_SUM, INTEGERS, REAL, U32,
};

/// The files that define `add`, `mul` and the rest for a shader's `Scalar`.
pub fn arithmetic(dtype: Dtype) -> &'static [&'static Source] {
    match dtype.computed() {
        Dtype::F32 => const { &[&F32, &F32_DIVIDE, &F32_EXPONENTIALS, &INTEGERS, &REAL] },
        Dtype::F64 => const { &[&F64, &F64_SUM, &F64_DIVIDE, &F64_CONVERT, &INTEGERS, &REAL] },
        Dtype::C32 => const { &[&F32, &F32_DIVIDE, &INTEGERS, &COMPLEX] },
        Dtype::C64 => const { &[&F64, &F64_SUM, &F64_DIVIDE, &F64_CONVERT, &INTEGERS, &COMPLEX] },
        Dtype::U32 => const { &[&U32, &INTEGERS] },
        _ => &[],
    }
}

/// Roughly what one multiply-add costs, in f32 operations.
pub fn operation_cost(dtype: Dtype) -> u64 {
    2 * if dtype.is_double() { 64 } else { 1 } * if dtype.is_complex() { 4 } else { 1 }
}

/// The type of `count` loaded elements.
pub fn pack(dtype: Dtype, count: u32) -> String {
    match (dtype.format().wgsl, count) {
        (name @ ("f32" | "u32"), 4) => format!("vec4<{name}>"),
        (name, _) => format!("array<{name}, {count}>"),
    }
}

/// Element `index` of those held in `words`.
pub fn decode(dtype: Dtype, words: &[String], index: usize) -> String {
    let (format, bits) = (dtype.format(), dtype.format().bits as usize);
    if let Storage::Narrow { decode, .. } = format.storage {
        return format!("{}({}, {}u)", decode.0.name, words[index * bits / 32], index % (32 / bits));
    }
    let own = words[index * bits / 32..][..bits / 32].join(", ");
    match format.wgsl {
        "f32" => format!("bitcast<f32>({own})"),
        "vec2f" => format!("bitcast<vec2f>(vec2u({own}))"),
        integers => format!("{integers}({own})"),
    }
}

/// The words that hold `values`.
pub fn encode(dtype: Dtype, values: &[String]) -> Vec<String> {
    let bits = dtype.format().bits as usize;
    if let Storage::Narrow { encode, .. } = dtype.format().storage {
        let placed = |(at, value): (usize, &String)| format!("({}({value}) << {}u)", encode.0.name, at * bits);
        let word = |sharing: &[String]| sharing.iter().enumerate().map(placed).collect::<Vec<_>>().join(" | ");
        return values.chunks(32 / bits).map(word).collect();
    }
    let words = |value: &String| match bits / 32 {
        1 => vec![format!("bitcast<u32>({value})")],
        size => (0..size).map(|word| format!("bitcast<u32>({value}[{word}])")).collect(),
    };
    values.iter().flat_map(words).collect()
}
