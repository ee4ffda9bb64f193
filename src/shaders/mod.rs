//! The files of shaders/ and their functions, as Rust items that build.rs writes. For example,
//! `formulas::BLAS` is the file shaders/formulas/blas.wgsl, and `formulas::blas::AXPY` is its function `axpy`.

#[cfg(test)]
mod comments;
#[cfg(test)]
mod signature;

#[allow(dead_code, unused_imports, reason = "every function is listed, and most are called only from WGSL")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

pub use self::generated::files::*;

/// A WGSL file. Each is a `static`, so its address identifies it.
pub struct Source {
    pub path: &'static str,
    pub text: &'static str,
}

/// Where a WGSL function is found.
pub struct Definition {
    pub source: &'static Source,
    pub name: &'static str,
    pub results: usize,
}

/// A WGSL function. Its numbers of parameters and results are in its type, so rustc checks each use.
pub struct Function<const PARAMETERS: usize, const RESULTS: usize>(pub Definition);

impl<const PARAMETERS: usize, const RESULTS: usize> Function<PARAMETERS, RESULTS> {
    const fn new(source: &'static Source, name: &'static str) -> Self {
        Self(Definition { source, name, results: RESULTS })
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::signature::signatures;

    #[wasm_bindgen_test]
    fn counts_parameters_and_results() {
        let text = "fn none() {}\nconst fn_ = 1;\nfn pair(\na: array<f32, 4>, b: u32,\n) -> array<vec2<u32>, 2> {}\n\
                    fn one(@builtin(position) a: f32) -> array<f32, PACK> { fn inner() {} }";
        let found: Vec<_> = signatures(text).map(|found| (found.name, found.parameters, found.results)).collect();
        assert_eq!(found, [("none", 0, 0), ("pair", 2, 2), ("one", 1, 1)]);
    }
}
