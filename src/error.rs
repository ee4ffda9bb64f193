//! The one error type. It reaches JavaScript as a plain `Error` with a `code`.

use std::fmt::Arguments;
use std::ops::Deref;

use wasm_bindgen::JsValue;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Code {
    InvalidArgument,
    TooLarge,
    Destroyed,
    DeviceLost,
    OutOfMemory,
    Shader,
    GpuFailure,
    Singular,
    NotPositiveDefinite,
    NotFinite,
    NoConvergence,
}

impl Code {
    fn name(self) -> &'static str {
        match self {
            Self::InvalidArgument => "INVALID_ARGUMENT",
            Self::TooLarge => "TOO_LARGE",
            Self::Destroyed => "DESTROYED",
            Self::DeviceLost => "DEVICE_LOST",
            Self::OutOfMemory => "OUT_OF_MEMORY",
            Self::Shader => "SHADER",
            Self::GpuFailure => "GPU_FAILURE",
            Self::Singular => "SINGULAR",
            Self::NotPositiveDefinite => "NOT_POSITIVE_DEFINITE",
            Self::NotFinite => "NOT_FINITE",
            Self::NoConvergence => "NO_CONVERGENCE",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Details {
    pub code: Code,
    pub message: String,
}

/// A single pointer, which takes far less code to pass up at each `?`.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

impl Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

pub type Result<T = ()> = std::result::Result<T, Error>;

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self(Box::new(Details { code, message: message.into() }))
    }

    /// For `fail!`. Not inlined, since there are hundreds of those.
    #[inline(never)]
    pub fn formatted(code: Code, message: Arguments) -> Self {
        Self::new(code, message.to_string())
    }

    /// Leads the message with what the error is about. JavaScript adds the name of the call.
    pub fn within(self, subject: &str) -> Self {
        Self::new(self.code, format!("{subject}: {}", self.message))
    }
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let object = js_sys::Error::new(&error.message);
        // Setting a property of a fresh Error cannot throw.
        let _ = js_sys::Reflect::set(&object, &"code".into(), &error.code.name().into());
        object.into()
    }
}

/// Returns an error with a formatted message; the code is `InvalidArgument` unless one leads.
macro_rules! fail {
    ($code:ident, $($message:tt)+) => {
        return Err($crate::error::Error::formatted($crate::error::Code::$code, format_args!($($message)+)))
    };
    ($($message:tt)+) => { fail!(InvalidArgument, $($message)+) };
}

/// Fails as `fail!` does unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($failure:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            fail!($($failure)+);
        }
    };
}
