//! BLAS's way of calling, and wgblas's, adapted to the rest of the library.
//!
//! A routine is declared like any export, with whole vectors and matrices. But its callers pass sizes, increments,
//! leading dimensions and a layout, and rely on wgblas's phrases, its order of checks and its quick returns.
//! All of that is dealt with here, so that nothing below this module knows of it.

mod arrays;
mod lapack;
mod level1;
mod level2;
mod level3;
mod params;
mod parse;
mod phrases;
mod quick_return;
mod routine;

use wasm_bindgen::JsValue;

pub use self::routine::Routine;
#[cfg(feature = "development")]
pub use self::{arrays::Form, params::LAYOUT};
use crate::array::Dtype;
use crate::call::{Call, Overlap};
use crate::error::Result;

/// LAPACK counts as a fourth.
pub static LEVELS: [&[Routine]; 4] = [level1::ROUTINES, level2::ROUTINES, level3::ROUTINES, lapack::ROUTINES];
/// The types for which s, d, c and z stand.
pub const PRECISIONS: [Dtype; 4] = [Dtype::F32, Dtype::F64, Dtype::C32, Dtype::C64];

impl Routine {
    /// Reads and checks a call's arguments. If the GPU has nothing to do, it returns the call's result.
    pub fn read(&'static self, call: &mut Call) -> Result<Option<JsValue>> {
        let quirks = &self.quirks;
        let given = parse::parse(quirks, call)?;
        let is_void = (quirks.is_void)(call)?;
        let on_gpu = given.iter().filter(|array| array.gpu.is_some()).count();
        ensure!(on_gpu == 0 || on_gpu == given.len(), "{}", (quirks.mixture)(&given));
        call.check_recordable(on_gpu == 0)?;
        if (quick_return::is_empty(quirks, call, &given)? || is_void)
            && let Some(result) = quick_return::result(quirks, call, &given)
        {
            return Ok(Some(result));
        }
        (quirks.admit)(call, &given)?;
        arrays::locate(quirks, call, &given)?;
        call.export.body.apply_rule(&call.work, &mut call.values)?;
        call.check_overlap(Overlap::Refused)?;
        if (quirks.is_idle)(call) {
            return Ok(quick_return::result(quirks, call, &given));
        }
        arrays::unfold(call, &given);
        Ok(None)
    }
}
