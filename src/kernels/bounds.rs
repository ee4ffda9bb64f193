//! What indices that are data may be. One that is out of range spoils all that its call writes.

use crate::call::number_text;
use crate::error::{Code, Error};

/// What some indices may be.
#[derive(Clone, Copy)]
pub struct Bounds {
    /// What messages call one, with the name of the function.
    pub subject: &'static str,
    /// Each is less than this.
    pub count: u32,
    /// Whether one may also be 2³² − 1, for none.
    pub allows_none: bool,
}

impl Bounds {
    /// As all of `nn` has them.
    pub fn or_none(subject: &'static str, count: u32) -> Self {
        Self { subject, count, allows_none: true }
    }

    pub(super) fn refusal(self, index: f64, lowest: f64) -> Error {
        let (subject, index, lowest, highest) =
            (self.subject, number_text(index), number_text(lowest), i64::from(self.count) - 1);
        let message = format!("{subject} {index} is out of range: it must be an integer from {lowest} to {highest}");
        Error::new(Code::OutOfRange, message)
    }
}
