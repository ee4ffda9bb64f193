//! Caches of pipelines and bind groups.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::num::NonZeroU64;
use std::rc::Rc;

use wasm_bindgen_futures::JsFuture;

use super::ledger::Creation;
use super::{Buffer, Gpu, Shader, adopt, message_of};
use crate::error::{Code, Error, Result};

/// The most bytes of parameters that a dispatch may have. They are binding 0.
pub const MAX_PARAMS: u64 = 512;
const MAX_BIND_GROUPS: usize = 4096;

pub struct Pipeline {
    pub(super) creation: Creation,
    label: String,
    module: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    layouts: wgpu::PipelineLayout,
    compiled: OnceCell<wgpu::ComputePipeline>,
}

impl Pipeline {
    fn create(&self, device: &wgpu::Device) -> wgpu::ComputePipeline {
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&self.label),
            layout: Some(&self.layouts),
            module: &self.module,
            entry_point: Some("main"),
            compilation_options: Default::default(),
            cache: None,
        })
    }

    pub(super) fn on(&self, device: &wgpu::Device) -> &wgpu::ComputePipeline {
        self.compiled.get_or_init(|| self.create(device))
    }

    async fn compile_error(&self, shader: Shader, reported: Error) -> Error {
        let messages = self.module.get_compilation_info().await.messages;
        let first = messages.iter().find(|message| message.message_type == wgpu::CompilationMessageType::Error);
        let located = first.and_then(|first| {
            let (path, line) = shader.origin(first.location?.line_number)?;
            Some(format!("{path}:{line}: {}", first.message))
        });
        let cause = located.unwrap_or(reported.message);
        Error::new(Code::Shader, format!("the shader \"{}\" failed to compile: {cause}", self.label))
    }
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

impl Gpu {
    /// The pipeline for `key`. Only on first use is `describe` asked for its label and text.
    pub fn pipeline(
        &self,
        mut key: Vec<u32>,
        bindings: &[Binding],
        describe: &dyn Fn() -> (String, Shader),
    ) -> Result<Rc<Pipeline>> {
        key.push(self.is_recording().into());
        let mut pipelines = self.caches.pipelines.borrow_mut();
        let pipeline = pipelines.entry(key).or_insert_with(|| self.compile(bindings, describe()));
        pipeline.creation.check()?;
        Ok(pipeline.clone())
    }

    fn compile(&self, bindings: &[Binding], (label, shader): (String, Shader)) -> Rc<Pipeline> {
        let ((pipeline, background), verdict) = self.ledger.watch(|| {
            let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(&label),
                source: wgpu::ShaderSource::Wgsl(shader.text.as_str().into()),
            });
            let layout = self.bind_group_layout(bindings);
            let layouts = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&layout)], ..Default::default() };
            let layouts = self.device.create_pipeline_layout(&layouts);
            let pipeline = Rc::new(Pipeline {
                creation: Creation::default(),
                label,
                module,
                layout,
                layouts,
                compiled: OnceCell::new(),
            });
            // Nothing is waiting to run a program, so its pipelines compile side by side.
            if !self.is_recording() {
                pipeline.on(&self.device);
                return (pipeline, None);
            }
            let compiler = adopt::compiler_on(&self.raw);
            let (donor, _) = adopt::device(&compiler);
            pipeline.create(&donor);
            (pipeline, Some((donor, JsFuture::from(compiler.ready()))))
        });
        let judged = pipeline.clone();
        let _ = self.ledger.enter(async move {
            let mut failure = verdict.failure().await;
            if let Some((donor, ready)) = background {
                match ready.await {
                    Ok(_) => _ = judged.on(&donor),
                    Err(thrown) => failure = failure.or(Some(Error::new(Code::GpuFailure, message_of(&thrown)))),
                }
            }
            judged.creation.settle(match failure {
                Some(error) if error.code == Code::GpuFailure => Some(judged.compile_error(shader, error).await),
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
                ty: wgpu::BindingType::Buffer {
                    ty,
                    has_dynamic_offset: binding == 0 && !self.is_recording(),
                    min_binding_size: None,
                },
                count: None,
            })
            .collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    }

    /// With the parameters from `offset` in their buffer.
    pub(super) fn new_bind_group(
        &self,
        pipeline: &Pipeline,
        (params, offset): (&wgpu::Buffer, u64),
        bindings: &[Binding],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = std::iter::once((params, offset, MAX_PARAMS))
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
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &pipeline.layout, entries: &entries };
        let create = || self.device.create_bind_group(&descriptor);
        // A bad bind group fails the submit that uses it; the scopes keep that off the console.
        if bindings.iter().any(|binding| binding.buffer.is_risky()) { self.ledger.watch(create).0 } else { create() }
    }

    /// With the parameters of whichever batch uses it.
    pub(super) fn shared_bind_group(&self, pipeline: &Pipeline, bindings: &[Binding]) -> wgpu::BindGroup {
        let key = bindings.iter().map(|b| (b.buffer.id, b.offset, b.size, b.writable)).collect();
        let mut cache = self.caches.bind_groups.borrow_mut();
        if cache.len() >= MAX_BIND_GROUPS {
            cache.clear();
        }
        cache.entry(key).or_insert_with(|| self.new_bind_group(pipeline, (&self.params, 0), bindings)).clone()
    }

    /// Drops the cached bind groups that would keep a buffer's memory from the garbage collector.
    pub fn forget(&self, buffer: &Buffer) {
        self.caches.bind_groups.borrow_mut().retain(|key, _| key.iter().all(|binding| binding.0 != buffer.id));
    }
}
