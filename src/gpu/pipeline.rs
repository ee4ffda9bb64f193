//! Caches of pipelines and bind groups.

use std::cell::RefCell;
use std::collections::HashMap;
use std::num::NonZeroU64;
use std::rc::Rc;

use super::ledger::Creation;
use super::{Buffer, Gpu, Shader};
use crate::error::{Code, Error, Result};

/// The most bytes of parameters that a dispatch may have. They are binding 0.
pub const MAX_PARAMS: u64 = 512;
const MAX_BIND_GROUPS: usize = 4096;

pub struct Pipeline {
    pub(super) inner: wgpu::ComputePipeline,
    pub(super) creation: Creation,
    layout: wgpu::BindGroupLayout,
}

/// The part of a buffer that a dispatch binds, from binding 1 on.
pub struct Binding {
    pub buffer: Rc<Buffer>,
    pub offset: u64,
    pub size: u64,
    pub writable: bool,
}

type BindingKey = (u32, u64, u64, bool);

#[derive(Default)]
pub struct Caches {
    pipelines: RefCell<HashMap<Vec<u32>, Rc<Pipeline>>>,
    /// Layouts of the same shape are interchangeable, so pipelines share these.
    bind_groups: RefCell<HashMap<Vec<BindingKey>, wgpu::BindGroup>>,
}

async fn compile_error(module: wgpu::ShaderModule, shader: Shader, label: String, reported: Error) -> Error {
    let messages = module.get_compilation_info().await.messages;
    let first = messages.iter().find(|message| message.message_type == wgpu::CompilationMessageType::Error);
    let located = first.and_then(|first| {
        let (path, line) = shader.origin(first.location?.line_number)?;
        Some(format!("{path}:{line}: {}", first.message))
    });
    let cause = located.unwrap_or(reported.message);
    Error::new(Code::Shader, format!("the shader \"{label}\" failed to compile: {cause}"))
}

impl Gpu {
    /// The pipeline for `key`. Only on first use is `describe` asked for its label and text.
    pub fn pipeline(
        &self,
        key: Vec<u32>,
        bindings: &[Binding],
        describe: &dyn Fn() -> (String, Shader),
    ) -> Result<Rc<Pipeline>> {
        let mut pipelines = self.caches.pipelines.borrow_mut();
        let pipeline = pipelines.entry(key).or_insert_with(|| self.compile(bindings, describe()));
        pipeline.creation.check()?;
        Ok(pipeline.clone())
    }

    fn compile(&self, bindings: &[Binding], (label, shader): (String, Shader)) -> Rc<Pipeline> {
        let ((module, layout, inner), verdict) = self.ledger.watch(|| {
            let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(&label),
                source: wgpu::ShaderSource::Wgsl(shader.text.as_str().into()),
            });
            let layout = self.bind_group_layout(bindings);
            let layouts = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&layout)], ..Default::default() };
            let inner = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&label),
                layout: Some(&self.device.create_pipeline_layout(&layouts)),
                module: &module,
                entry_point: Some("main"),
                compilation_options: Default::default(),
                cache: None,
            });
            (module, layout, inner)
        });
        let pipeline = Rc::new(Pipeline { inner, creation: Creation::default(), layout });
        let judged = pipeline.clone();
        let _ = self.ledger.enter(async move {
            judged.creation.settle(match verdict.failure().await {
                Some(error) if error.code == Code::GpuFailure => {
                    Some(compile_error(module, shader, label, error).await)
                }
                other => other,
            });
        });
        pipeline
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

    pub(super) fn bind_group(&self, pipeline: &Pipeline, bindings: &[Binding]) -> wgpu::BindGroup {
        let key = bindings.iter().map(|b| (b.buffer.id, b.offset, b.size, b.writable)).collect();
        let mut cache = self.caches.bind_groups.borrow_mut();
        if cache.len() >= MAX_BIND_GROUPS {
            cache.clear();
        }
        let create = || {
            let entries: Vec<_> = std::iter::once((&self.params, 0, MAX_PARAMS))
                .chain(bindings.iter().map(|binding| (&binding.buffer.inner, binding.offset, binding.size)))
                .zip(0..)
                .map(|((buffer, offset, size), binding)| wgpu::BindGroupEntry {
                    binding,
                    resource: wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                        buffer,
                        offset,
                        size: NonZeroU64::new(size),
                    }),
                })
                .collect();
            self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.layout,
                entries: &entries,
            })
        };
        // A bad bind group fails the submit that uses it; the scopes keep that off the console.
        let risky = bindings.iter().any(|binding| binding.buffer.is_risky());
        cache.entry(key).or_insert_with(|| if risky { self.ledger.watch(create).0 } else { create() }).clone()
    }

    /// Drops the cached bind groups that would keep a buffer's memory from the garbage collector.
    pub fn forget(&self, buffer: &Buffer) {
        self.caches.bind_groups.borrow_mut().retain(|key, _| key.iter().all(|binding| binding.0 != buffer.id));
    }
}
