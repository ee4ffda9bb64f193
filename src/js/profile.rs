//! Gives JavaScript a device's tuning profile as a plain object, and takes one back.

use js_sys::{Object, Reflect};
use wasm_bindgen::prelude::*;

use super::context::Context;
use crate::call::outcome;
use crate::error::Result;
use crate::tuning::{Choice, Profile};

#[wasm_bindgen]
impl Context {
    pub fn profile(&self) -> Object {
        let object = Object::new();
        for (name, value) in self.gpu.tuning.borrow().profile.to_entries() {
            outcome::set(&object, name, &value.into());
        }
        object
    }

    /// Later calls are planned by it. A profile that is refused changes nothing.
    #[wasm_bindgen(js_name = useProfile)]
    pub fn use_profile(&self, stored: &JsValue) -> Result {
        let profile = Profile::from_entries(&|name| Reflect::get(stored, &name.into()).ok()?.as_f64())?;
        self.gpu.tuning.borrow_mut().profile = profile;
        self.repeats.take();
        Ok(())
    }

    pub fn force(&self, choice: &str, value: Option<u32>) -> Result {
        self.gpu.force(Choice::named(choice)?, value);
        self.repeats.take();
        Ok(())
    }
}
