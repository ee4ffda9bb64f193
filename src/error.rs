//! The one error type. It reaches JavaScript as a plain `Error` with a `code`.

use std::fmt::Arguments;
use std::ops::Deref;
use std::rc::Rc;

use wasm_bindgen::prelude::*;

macro_rules! codes {
    ($($variant:ident = $name:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Code { $($variant),+ }

        const NAMES: &[(Code, &str)] = &[$((Code::$variant, $name)),+];
    };
}

codes! {
    InvalidArgument = "INVALID_ARGUMENT",
    TooLarge = "TOO_LARGE",
    Destroyed = "DESTROYED",
    DeviceLost = "DEVICE_LOST",
    OutOfMemory = "OUT_OF_MEMORY",
    Shader = "SHADER",
    GpuFailure = "GPU_FAILURE",
    OutOfRange = "OUT_OF_RANGE",
    NotComputed = "NOT_COMPUTED",
    Singular = "SINGULAR",
    NotPositiveDefinite = "NOT_POSITIVE_DEFINITE",
    NotSymmetric = "NOT_SYMMETRIC",
    NotTriangular = "NOT_TRIANGULAR",
    NotFinite = "NOT_FINITE",
    NoConvergence = "NO_CONVERGENCE",
    NotDifferentiable = "NOT_DIFFERENTIABLE",
}

impl Code {
    fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// Any other name stands for a bad argument.
    pub fn named(name: &str) -> Self {
        NAMES.iter().find(|(_, known)| *known == name).map_or(Self::InvalidArgument, |(code, _)| *code)
    }
}

#[derive(Clone, Debug)]
pub struct Details {
    pub code: Code,
    pub message: String,
}

/// A single pointer, which takes far less code to pass up at each `?`.
#[derive(Clone, Debug)]
pub struct Error(Rc<Details>);

impl Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

pub type Result<T = ()> = std::result::Result<T, Error>;

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self(Rc::new(Details { code, message: message.into() }))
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

#[wasm_bindgen]
extern "C" {
    /// A `GPUError`, or anything that was thrown.
    type Failure;
    #[wasm_bindgen(method, getter)]
    fn message(this: &Failure) -> Option<String>;
}

pub fn message_of(failure: &JsValue) -> String {
    let message = failure.is_object().then(|| failure.unchecked_ref::<Failure>().message());
    message.flatten().unwrap_or_default().trim().to_owned()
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
