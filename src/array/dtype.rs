//! Element types. They are run-time values, because every generic instance would cost wasm bytes.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dtype {
    F32,
    F64,
    C32,
    C64,
    Bf16,
    U32,
    /// Quantised weights; see shaders/quantised.wgsl. Their views count in words, and have `bounds`.
    Q8,
    Q4,
}

impl Dtype {
    /// In the order of the codes in pkg-template/arrays/dtypes.js.
    pub const ALL: [Self; 8] = [Self::F32, Self::F64, Self::C32, Self::C64, Self::Bf16, Self::U32, Self::Q8, Self::Q4];

    pub fn bytes(self) -> u64 {
        match self {
            Self::Bf16 => 2,
            Self::F32 | Self::U32 | Self::Q8 | Self::Q4 => 4,
            Self::F64 | Self::C32 => 8,
            Self::C64 => 16,
        }
    }

    /// The JavaScript class of an array of these.
    pub fn class(self) -> &'static str {
        match self {
            Self::F32 => "Float32Array",
            Self::F64 => "Float64Array",
            Self::C32 => "Complex32Array",
            Self::C64 => "Complex64Array",
            Self::Bf16 => "BFloat16Array",
            Self::U32 => "Uint32Array",
            Self::Q8 => "Q8_0",
            Self::Q4 => "Q4_0",
        }
    }

    /// The size of a quantised weight.
    pub fn digit_bits(self) -> Option<u32> {
        match self {
            Self::Q8 => Some(8),
            Self::Q4 => Some(4),
            _ => None,
        }
    }

    pub fn is_complex(self) -> bool {
        matches!(self, Self::C32 | Self::C64)
    }

    /// Whether its arithmetic is done in integers.
    pub fn is_double(self) -> bool {
        matches!(self, Self::F64 | Self::C64)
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
        if matches!(self, Self::Bf16 | Self::Q8 | Self::Q4) { Self::F32 } else { self }
    }

    /// A type of the same size that shaders move as integers, which keeps every bit.
    pub fn raw(self) -> Self {
        match self {
            Self::F32 => Self::U32,
            Self::C32 => Self::F64,
            raw => raw,
        }
    }

    /// The bits of one element.
    pub fn encode(self, re: f64, im: f64) -> [u32; 4] {
        let [re_bits, im_bits] = [re, im].map(f64::to_bits);
        match self {
            Self::F64 | Self::C64 => [re_bits, re_bits >> 32, im_bits, im_bits >> 32].map(|word| word as u32),
            Self::U32 => [re as u32, 0, 0, 0],
            _ => [(re as f32).to_bits(), (im as f32).to_bits(), 0, 0],
        }
    }
}
