//! Keeps one pipeline for each shader, which calls and programs share. compiler.rs compiles them.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use super::ledger::Creation;
use super::results::Deferred;
use super::{Binding, Gpu, Shader};
use crate::error::Result;

/// The most bytes of parameters that a dispatch may have. They are binding 0.
pub const MAX_PARAMS: u64 = 512;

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
        describe: &dyn Fn() -> (String, Shader),
    ) -> Result<Rc<Pipeline>> {
        // The layout depends on these, whatever the shader.
        key.extend(bindings.iter().map(|binding| u32::from(binding.writable)));
        let mut pipelines = self.pipelines.borrow_mut();
        let pipeline = pipelines.entry(key).or_insert_with(|| self.new_pipeline(bindings, describe()));
        pipeline.creation.check()?;
        Ok(pipeline.clone())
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
