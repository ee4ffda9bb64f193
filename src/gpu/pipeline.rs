//! Keeps one pipeline for each shader, which calls and programs share. compiler.rs compiles them.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::ledger::Creation;
use super::results::Deferred;
use super::{Binding, Gpu, Shader};
use crate::error::Result;

/// The most bytes of parameters that a dispatch may have. They are binding 0.
pub const MAX_PARAMS: u64 = 1024;
/// There is no end to the formulas that users can write, and a browser takes over a megabyte for each.
const MAX_GENERATED: usize = 128;

#[derive(Default)]
pub struct Cache {
    by_key: FxHashMap<Vec<u32>, Rc<Pipeline>>,
    /// The ids of those whose formula was written at run time, from the least recently used.
    generated: Vec<u32>,
}

impl Cache {
    /// A program that uses a pipeline keeps it, even if it is dropped here.
    fn note_use_of_generated(&mut self, id: u32) {
        if let Some(place) = self.generated.iter().rposition(|known| *known == id) {
            self.generated.remove(place);
        }
        self.generated.push(id);
        if self.generated.len() > MAX_GENERATED {
            let oldest = self.generated.remove(0);
            self.by_key.retain(|_, pipeline| pipeline.id != oldest);
        }
    }
}

pub struct Pipeline {
    pub(super) id: u32,
    pub(super) label: String,
    /// Kept until it has compiled, so that an error can name its file and line.
    pub(super) shader: RefCell<Shader>,
    pub(super) layout: wgpu::BindGroupLayout,
    pub(super) module: OnceCell<wgpu::ShaderModule>,
    pub(super) compiled: OnceCell<wgpu::ComputePipeline>,
    pub(super) is_requested: Cell<bool>,
    pub(super) creation: Creation,
    /// Resolves when `creation` is known.
    pub(super) known: Deferred,
    /// The GPU's time that has gone on a slower interim kernel while this was not ready, as estimated.
    pub(super) interim_ns: Cell<u64>,
}

impl Pipeline {
    /// Whether a submit that uses it has nothing left to wait for: it has compiled, or it has failed.
    pub(super) fn is_ready(&self) -> bool {
        self.compiled.get().is_some() || !self.creation.is_pending()
    }
}

impl Gpu {
    /// The pipeline for `key`, which may not be compiled yet. Only on first use is `describe` asked for its label
    /// and text.
    pub fn pipeline(
        &self,
        mut key: Vec<u32>,
        bindings: &[Binding],
        is_generated: bool,
        describe: &dyn Fn() -> (String, Shader),
    ) -> Result<Rc<Pipeline>> {
        // The layout depends on these, whatever the shader.
        key.extend(bindings.iter().map(|binding| u32::from(binding.writable)));
        let mut cache = self.pipelines.borrow_mut();
        let pipeline = cache.by_key.entry(key).or_insert_with(|| self.new_pipeline(bindings, describe())).clone();
        if is_generated {
            cache.note_use_of_generated(pipeline.id);
        }
        pipeline.creation.check().map(|()| pipeline)
    }

    fn new_pipeline(&self, bindings: &[Binding], (label, shader): (String, Shader)) -> Rc<Pipeline> {
        Rc::new(Pipeline {
            id: self.next_id(),
            label,
            shader: shader.into(),
            layout: self.bind_group_layout(bindings),
            module: OnceCell::new(),
            compiled: OnceCell::new(),
            is_requested: Cell::default(),
            creation: Creation::default(),
            known: Deferred::new(),
            interim_ns: Cell::default(),
        })
    }

    fn bind_group_layout(&self, bindings: &[Binding]) -> wgpu::BindGroupLayout {
        let storage = bindings.iter().map(|binding| wgpu::BufferBindingType::Storage { read_only: !binding.writable });
        let entries: Vec<_> = std::iter::once(wgpu::BufferBindingType::Uniform)
            .chain(storage)
            .zip(0..)
            .map(|(ty, binding)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::COMPUTE,
                ty: wgpu::BindingType::Buffer { ty, has_dynamic_offset: binding == 0, min_binding_size: None },
                count: None,
            })
            .collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    }
}
