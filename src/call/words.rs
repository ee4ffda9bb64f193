//! The strings that an argument may be. JavaScript sends each as its place in this list.

use crate::array::Dtype;

macro_rules! words {
    ($($variant:ident = $text:literal,)+) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum Word { $($variant),+ }

        impl Word {
            pub const TEXTS: &[&str] = &[$($text),+];
        }
    };
}

words! {
    NoTranspose = "no-transpose",
    Transpose = "transpose",
    ConjugateTranspose = "conjugate-transpose",
    Lower = "lower",
    Upper = "upper",
    Unit = "unit",
    NonUnit = "non-unit",
    Left = "left",
    Right = "right",
    RowMajor = "row-major",
    ColumnMajor = "column-major",
    Vectors = "vectors",
    NoVectors = "no-vectors",
    All = "all",
    Thin = "thin",
    Overwrite = "overwrite",
    Sum = "sum",
    Mean = "mean",
    Variance = "variance",
    Deviation = "std",
    Norm = "norm",
    Min = "min",
    Max = "max",
    Argmin = "argmin",
    Argmax = "argmax",
}

impl Word {
    pub fn text(self) -> &'static str {
        Self::TEXTS[self as usize]
    }

    /// Those of `words` that a call of this type takes.
    pub fn offered(words: &'static [Self], dtype: Dtype) -> impl Iterator<Item = Self> {
        words.iter().copied().filter(move |&word| word != Self::ConjugateTranspose || dtype.is_complex())
    }
}
