//! The one error type. It reaches JavaScript as a plain `Error` with a `code`.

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
pub struct Error {
    pub code: Code,
    pub message: String,
}

pub type Result<T = ()> = std::result::Result<T, Error>;

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { code, message }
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
        return Err($crate::error::Error::new($crate::error::Code::$code, format!($($message)+)))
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
