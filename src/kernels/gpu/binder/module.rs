//! Puts a launch's shader together: the generated declarations, then its files.

use std::fmt::Write;

use super::bindings::Cell;
use super::slot::{Slot, folds_of};
use super::{Constant, Launch, accessors, emitters, types};
use crate::array::Fold;
use crate::gpu::{Binding, Shader};
use crate::kernels::formula::{Code, Input};

pub struct Module<'a> {
    pub launch: &'a Launch<'a>,
    pub slots: &'a [Slot<'a>],
    /// Those of the slots, which have cells, and then perhaps that of the verdicts.
    pub bindings: &'a [Binding],
    pub cells: &'a [Cell],
}

impl Module<'_> {
    /// Everything that the shader's text depends on, so that a pipeline can be found without writing that text.
    /// What is static is identified by its address.
    pub fn key(&self) -> Vec<u32> {
        let launch = self.launch;
        let mut key = Vec::with_capacity(128);
        key.extend([launch.variant.as_ptr() as u32, launch.scalar as u32]);
        key.extend(launch.sources.iter().map(|source| std::ptr::from_ref(*source) as u32));
        key.extend(launch.constants.iter().map(|(_, constant)| constant.value()));
        key.extend(launch.known.iter().flat_map(|(name, dtype, _)| [name.key(), *dtype as u32]));
        for slot in self.slots {
            key.push(slot.name.key());
            key.extend(slot.key());
        }
        if let Some((formula, value)) = launch.formula {
            key.push(value as u32);
            key.extend(formula.inputs.iter().map(|input| match input {
                Input::Value => 0,
                Input::Row => 1,
                Input::Column => 2,
                Input::Scalar(_) | Input::Hole(..) => 3,
                Input::Read(_) => 4,
                Input::Held => 5,
            }));
            if let Code::File(definition) = formula.code {
                key.push(std::ptr::from_ref(definition) as u32);
            }
        }
        if let Some((recipe, write)) = launch.generated() {
            key.push(write as usize as u32);
            key.extend_from_slice(recipe);
        }
        for text in launch.guest.iter().flat_map(|guest| [&guest.bridge, &guest.code]) {
            key.extend(text.bytes().map(u32::from).chain([u32::MAX]));
        }
        key
    }

    /// The pipeline's label, and its shader.
    pub fn describe(&self) -> (String, Shader) {
        let launch = self.launch;
        let mut label = format!("{} {}", launch.variant, launch.scalar.name());
        let mut text = [self.constants(), self.params(), self.memory(), self.accessors()].concat();
        if let Some((formula, value)) = launch.formula {
            text += &emitters::of(formula, value, launch.pack);
            _ = write!(label, " {}", formula.code.name());
        }
        if let Some((name, formula, dtype)) = launch.computed {
            text += &emitters::of_computed(name, formula, dtype, launch.pack);
        }
        let mut files = vec![("(generated accessors)", text.into())];
        files.extend(launch.sources.iter().map(|source| (source.path, source.text.into())));
        files.extend(launch.generated().map(|(recipe, write)| ("(formula)", write(recipe).into())));
        let constants = launch.constants.iter().map(|(name, constant)| (*name, constant.value())).collect();
        (label, Shader { files, constants, guest: launch.guest.clone() })
    }

    /// The slots of each operand: one, or several for a stack.
    fn operands(&self) -> impl Iterator<Item = &[Slot<'_>]> {
        self.slots.chunk_by(|a, b| a.name == b.name)
    }

    fn constants(&self) -> String {
        let Launch { scalar, pack, constants, .. } = self.launch;
        let mut text =
            format!("alias Scalar = {};\nalias Pack = {};\n", scalar.format().wgsl, types::pack(*scalar, *pack));
        for (name, constant) in constants {
            _ = match constant {
                Constant::Count(count) => writeln!(text, "const {name} = {count}u;"),
                Constant::Flag(flag) => writeln!(text, "const {name} = {flag};"),
                Constant::Bound(_) => Ok(()),
            };
        }
        text
    }

    fn params(&self) -> String {
        let mut text = String::from(
            "struct Params {\n  first_group: u32,\n  end_group: u32,\n  verdict: u32,\n  groups_each: u32,\n",
        );
        for (name, _) in &self.launch.params {
            _ = writeln!(text, "  {name}: u32,");
        }
        let for_folds = |name: &str, folds: &[Fold]| match folds.len().div_ceil(4) {
            0 => String::new(),
            cells => format!("  {name}: array<vec4u, {cells}>,\n"),
        };
        text += &for_folds("periods", folds_of(self.slots));
        for (name, ..) in &self.launch.known {
            _ = writeln!(text, "  {name}: vec4u,");
        }
        for (part, slot) in self.operands().flat_map(|parts| parts.iter().enumerate()) {
            let name = slot.name_as_part(part);
            _ = writeln!(text, "  {name}: vec4u,");
            if slot.has_form() {
                _ = writeln!(text, "  {name}_form: vec4u,");
            }
            text += &for_folds(&format!("{name}_jumps"), slot.view.folds());
        }
        text + "}\n@group(0) @binding(0) var<uniform> params: Params;\n"
    }

    fn memory(&self) -> String {
        let mut text = String::new();
        for (index, (binding, cell)) in self.bindings.iter().zip(self.cells).enumerate() {
            let (number, access) = (index + 1, if binding.writable { "read_write" } else { "read" });
            _ = writeln!(
                text,
                "@group(0) @binding({number}) var<storage, {access}> memory{index}: array<{}>;",
                cell.name()
            );
        }
        if self.launch.explain.is_some() {
            let number = self.bindings.len();
            _ = writeln!(text, "@group(0) @binding({number}) var<storage, read_write> verdicts: array<atomic<u32>>;");
        }
        text
    }

    fn accessors(&self) -> String {
        let mut text = accessors::is_skipped(self.slots);
        for (name, dtype, _) in &self.launch.known {
            text += &accessors::of_known(*name, *dtype);
        }
        for parts in self.operands().filter(|parts| !parts[0].name.can_skip()) {
            text += &accessors::of(parts, self.launch.pack);
        }
        text
    }
}
