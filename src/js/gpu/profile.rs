//! Gives JavaScript the numbers of a device's tuning profile as a plain object, and takes them back.

use js_sys::{Object, Reflect};
use wasm_bindgen::prelude::*;

use super::context::Context;
use crate::call::outcome;
use crate::error::Result;
use crate::tuning::{Choice, Profile, VERSION};

fn to_object(profile: Profile) -> Object {
    let object = Object::new();
    for (name, value) in profile.to_entries() {
        outcome::set(&object, name, &value.into());
    }
    object
}

fn from_object(stored: &JsValue) -> Result<Profile> {
    Profile::from_entries(&|name| Reflect::get(stored, &name.into()).ok()?.as_f64())
}

#[wasm_bindgen(js_name = profileVersion)]
pub fn profile_version() -> u32 {
    VERSION
}

/// Returns a copy with the fields alone, or throws if one is missing or out of its range.
#[wasm_bindgen(js_name = checkedFields)]
pub fn checked_fields(stored: &JsValue) -> Result<Object> {
    from_object(stored).map(to_object)
}

#[wasm_bindgen]
impl Context {
    pub fn profile(&self) -> Object {
        to_object(self.gpu.tuning.borrow().profile)
    }

    /// Later calls are planned by it. A profile that is refused changes nothing.
    #[wasm_bindgen(js_name = useProfile)]
    pub fn use_profile(&self, stored: &JsValue) -> Result {
        let profile = from_object(stored)?;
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
