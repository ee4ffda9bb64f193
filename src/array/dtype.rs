//! The table of element types. The kernels' loads and stores, the types that `nn` accepts and JavaScript's
//! own table all come from it. So a new storage format is a row here, and a file in shaders/formats.
//!
//! Types are run-time values rather than generic parameters, since each generic instance would cost wasm bytes.

use crate::shaders::formats::blocks::{
    CENTRED_WEIGHT_OF_4_BITS, CENTRED_WEIGHT_OF_8_BITS, WEIGHT_OF_4_BITS, WEIGHT_OF_5_BITS, WEIGHT_OF_6_BITS,
};
use crate::shaders::formats::{bf16, f16, large_blocks as large, short_integers as short, small_blocks as small};
use crate::shaders::{Definition, Function};

/// How elements lie in memory. Shaders bind all memory as 32-bit words.
pub enum Storage {
    /// Each element is one or more whole words, and is computed with as it is.
    Words,
    /// The same, but the type is only for what one kernel hands to another, and JavaScript never sees it.
    Internal,
    /// Several elements share a word, and each is an f32 once loaded.
    Narrow {
        /// From a word, and the element's number within it.
        decode: &'static Function<2, 1>,
        /// From a value to its bits.
        encode: &'static Function<1, 1>,
    },
    /// Read-only weights, in blocks that share a scale; see shaders/formats/blocks.wgsl. Each is an f32 once
    /// loaded. The origin and row stride of their views count words, since the scales lie between the rows.
    Blocks {
        /// From a column, an array of how far before the row's origin each word of its scale is.
        places: &'static Definition,
        /// From those words and the column, a scale of any type.
        scale: &'static Function<2, 1>,
        /// From a word of digits, the element's number counted from the first word of its pack, and the scale.
        decode: &'static Function<3, 1>,
        /// The weights in a block of a GGUF file, and its bytes.
        stored: (u32, u32),
    },
}

const fn blocks(
    places: &'static Definition,
    scale: &'static Function<2, 1>,
    decode: &'static Function<3, 1>,
    stored: (u32, u32),
) -> Storage {
    Storage::Blocks { places, scale, decode, stored }
}

pub struct Format {
    /// The JavaScript class of an array of these, or else the name that GGUF gives the format.
    pub name: &'static str,
    /// What the reference calls it.
    #[cfg(feature = "development")]
    pub short_name: &'static str,
    /// Of an element. Quantised digits may have more, which are kept with their scales.
    pub bits: u32,
    /// The WGSL type of a loaded element.
    pub wgsl: &'static str,
    pub storage: Storage,
}

macro_rules! dtypes {
    ($($(#[$doc:meta])* $variant:ident: $name:literal, $short:literal, $bits:literal, $wgsl:literal, $storage:expr;)+) => {
        /// Its number is its code in JavaScript.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Dtype { $($(#[$doc])* $variant,)+ }

        impl Dtype {
            pub const ALL: &[Self] = &[$(Self::$variant),+];
        }

        static FORMATS: [Format; Dtype::ALL.len()] = [$(Format {
            name: $name,
            #[cfg(feature = "development")]
            short_name: $short,
            bits: $bits,
            wgsl: $wgsl,
            storage: $storage,
        }),+];
    };
}

// The columns are the fields of `Format`.
dtypes! {
    F32: "Float32Array", "f32", 32, "f32", Storage::Words;
    F64: "Float64Array", "f64", 64, "vec2u", Storage::Words;
    C32: "Complex32Array", "c32", 64, "vec2f", Storage::Words;
    C64: "Complex64Array", "c64", 128, "vec4u", Storage::Words;
    Bf16: "BFloat16Array", "bf16", 16, "f32", Storage::Narrow { decode: &bf16::BF16_VALUE, encode: &bf16::BF16_BITS };
    U32: "Uint32Array", "u32", 32, "u32", Storage::Words;
    F16: "HalfArray", "f16", 16, "f32", Storage::Narrow { decode: &f16::F16_VALUE, encode: &f16::F16_BITS };
    /// Loaded as its bits, which only an expression can turn into a number.
    I32: "Int32Array", "i32", 32, "u32", Storage::Words;
    I16: "Int16Array", "i16", 16, "f32", Storage::Narrow { decode: &short::I16_VALUE, encode: &short::I16_BITS };
    U8: "Uint8Array", "u8", 8, "f32", Storage::Narrow { decode: &short::U8_VALUE, encode: &short::U8_BITS };
    ClampedU8: "Uint8ClampedArray", "clamped u8", 8, "f32", Storage::Narrow { decode: &short::U8_VALUE, encode: &short::U8_BITS };
    Q8_0: "Q8_0", "Q8_0", 8, "f32", blocks(&small::STEP_PLACES.0, &small::Q8_0_SCALE, &CENTRED_WEIGHT_OF_8_BITS, (32, 34));
    Q4_0: "Q4_0", "Q4_0", 4, "f32", blocks(&small::STEP_PLACES.0, &small::Q4_0_SCALE, &CENTRED_WEIGHT_OF_4_BITS, (32, 18));
    Q4_1: "Q4_1", "Q4_1", 4, "f32", blocks(&small::Q4_1_PLACES.0, &small::Q4_1_SCALE, &WEIGHT_OF_4_BITS, (32, 20));
    Q5_0: "Q5_0", "Q5_0", 4, "f32", blocks(&small::Q5_0_PLACES.0, &small::Q5_0_SCALE, &WEIGHT_OF_5_BITS, (32, 22));
    Q5_1: "Q5_1", "Q5_1", 4, "f32", blocks(&small::Q5_1_PLACES.0, &small::Q5_1_SCALE, &WEIGHT_OF_5_BITS, (32, 24));
    Q4K: "Q4_K", "Q4_K", 4, "f32", blocks(&large::Q4_K_PLACES.0, &large::Q4_K_SCALE, &WEIGHT_OF_4_BITS, (256, 144));
    Q5K: "Q5_K", "Q5_K", 4, "f32", blocks(&large::Q5_K_PLACES.0, &large::Q5_K_SCALE, &WEIGHT_OF_5_BITS, (256, 176));
    Q6K: "Q6_K", "Q6_K", 4, "f32", blocks(&large::Q6_K_PLACES.0, &large::Q6_K_SCALE, &WEIGHT_OF_6_BITS, (256, 210));
    /// Words with no arithmetic of their own: sort keys, the totals of reductions, and bits that are only moved.
    U32x2: "U32x2", "", 64, "vec2u", Storage::Internal;
    U32x4: "U32x4", "", 128, "vec4u", Storage::Internal;
    /// Two f32 that are not a complex number.
    F32x2: "F32x2", "", 64, "vec2f", Storage::Internal;
    /// For the remainders of a sliced product.
    Byte: "Byte", "", 8, "u32", Storage::Narrow { decode: &short::BYTE_VALUE, encode: &short::BYTE_BITS };
}

impl Dtype {
    pub const fn format(self) -> &'static Format {
        &FORMATS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.format().name
    }

    /// The size of the unit that a view's origin and strides count in.
    pub fn bytes(self) -> u64 {
        if self.has_blocks() { 4 } else { u64::from(self.format().bits / 8) }
    }

    pub const fn has_blocks(self) -> bool {
        matches!(self.format().storage, Storage::Blocks { .. })
    }

    pub const fn is_narrow(self) -> bool {
        matches!(self.format().storage, Storage::Narrow { .. })
    }

    pub const fn is_integer(self) -> bool {
        matches!(self, Self::U32 | Self::I32 | Self::I16 | Self::U8 | Self::ClampedU8 | Self::Byte)
    }

    pub fn is_complex(self) -> bool {
        matches!(self, Self::C32 | Self::C64)
    }

    /// Whether it is in double precision, whose arithmetic shaders must do in integers.
    pub fn is_double(self) -> bool {
        matches!(self, Self::F64 | Self::C64)
    }

    /// The gap between 1 and the next number, in the precision that it is computed in.
    pub fn epsilon(self) -> f64 {
        if self.is_double() { f64::EPSILON } else { f32::EPSILON.into() }
    }

    /// The type of a real part.
    pub fn real(self) -> Self {
        match self {
            Self::C32 => Self::F32,
            Self::C64 => Self::F64,
            real => real,
        }
    }

    /// The type that its elements have once loaded.
    pub fn computed(self) -> Self {
        if self.is_narrow() || self.has_blocks() { Self::F32 } else { self }
    }

    /// The type in which elements of both are computed together, as in NumPy. Only f64 holds every 32-bit integer.
    pub fn widened(self, other: Self) -> Self {
        let is_double = [self, other].iter().any(|dtype| dtype.is_double() || matches!(dtype, Self::U32 | Self::I32));
        match (self.is_complex() || other.is_complex(), is_double) {
            (false, false) => Self::F32,
            (false, true) => Self::F64,
            (true, false) => Self::C32,
            (true, true) => Self::C64,
        }
    }

    /// The type of a result that only picks or moves elements. Integers stay as they are.
    pub fn moved(self) -> Self {
        if self.is_integer() { self } else { self.computed() }
    }

    /// The type that sums are in. Those of integers are exact.
    pub fn summed(self) -> Self {
        self.widened(if self.is_integer() { Self::F64 } else { Self::F32 })
    }

    /// The type in which kernels compare its elements.
    pub fn compared(self) -> Self {
        if self == Self::I32 { Self::F64 } else { self.computed() }
    }

    /// Integer words of the same size, for a type of whole words. A GPU may alter a NaN or a subnormal
    /// that it moves as a float, but it keeps every bit of these.
    pub fn as_words(self) -> Self {
        match self.format().bits {
            64 => Self::U32x2,
            128 => Self::U32x4,
            _ => Self::U32,
        }
    }

    /// The bits of one element of a type that shaders compute in.
    pub fn encode(self, re: f64, im: f64) -> [u32; 4] {
        let [re_bits, im_bits] = [re, im].map(f64::to_bits);
        match self {
            Self::F64 | Self::C64 => [re_bits, re_bits >> 32, im_bits, im_bits >> 32].map(|word| word as u32),
            Self::U32 => [re as u32, 0, 0, 0],
            _ => [(re as f32).to_bits(), (im as f32).to_bits(), 0, 0],
        }
    }
}
