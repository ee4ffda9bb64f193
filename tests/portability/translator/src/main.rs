//! Translates each `.wgsl` file named into `.spv`, `.hlsl` and `.metal` beside it, with the
//! translator that Firefox and Deno use. A file that fails gets a `.refused` with the reason.

mod shifts;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use naga::back::{hlsl, msl, spv};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// A browser keeps every index in bounds.
const CHECKS: BoundsCheckPolicies = BoundsCheckPolicies {
    index: BoundsCheckPolicy::Restrict,
    buffer: BoundsCheckPolicy::Restrict,
    image_load: BoundsCheckPolicy::Restrict,
    binding_array: BoundsCheckPolicy::Unchecked,
};

fn translate(path: &Path) -> Result<(), Box<dyn Error>> {
    let text = fs::read_to_string(path)?;
    let module = naga::front::wgsl::parse_str(&text).map_err(|error| error.emit_to_string(&text))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::default())
        .validate(&module)
        .map_err(|error| error.emit_to_string(&text))?;

    let options = spv::Options { bounds_check_policies: CHECKS, fake_missing_bindings: true, ..Default::default() };
    let words = spv::write_vec(&module, &info, &options, None)?;
    fs::write(path.with_extension("spv"), words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())?;

    let (mut code, options) =
        (String::new(), hlsl::Options { shader_model: hlsl::ShaderModel::V6_0, ..Default::default() });
    hlsl::Writer::new(&mut code, &options, &Default::default()).write(&module, &info, None)?;
    fs::write(path.with_extension("hlsl"), code)?;

    let options = msl::Options { lang_version: (2, 4), bounds_check_policies: CHECKS, ..Default::default() };
    fs::write(path.with_extension("metal"), msl::write_string(&module, &info, &options, &Default::default())?.0)?;

    shifts::first_unbounded(&module, &text)
        .map_or(Ok(()), |shift| Err(format!("a shift count may reach 32: {shift}").into()))
}

fn main() -> std::io::Result<()> {
    for path in std::env::args().skip(1).map(PathBuf::from) {
        if let Err(reason) = translate(&path) {
            fs::write(path.with_extension("refused"), reason.to_string())?;
        }
    }
    Ok(())
}
