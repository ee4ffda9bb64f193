//! Compiles each pipeline once, and says where a shader that fails is wrong.

use std::cell::OnceCell;
use std::rc::Rc;

use wasm_bindgen_futures::JsFuture;

use super::ledger::Creation;
use super::{Binding, Gpu, Shader, adopt, message_of};
use crate::error::{Code, Error, Result};

/// The most bytes of parameters that a dispatch may have. They are binding 0.
pub const MAX_PARAMS: u64 = 512;

pub struct Pipeline {
    pub(super) creation: Creation,
    label: String,
    module: wgpu::ShaderModule,
    pub(super) layout: wgpu::BindGroupLayout,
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

impl Gpu {
    /// The pipeline for `key`. Only on first use is `describe` asked for its label and text.
    pub fn pipeline(
        &self,
        mut key: Vec<u32>,
        bindings: &[Binding],
        describe: &dyn Fn() -> (String, Shader),
    ) -> Result<Rc<Pipeline>> {
        // The layout depends on these, whatever the shader.
        key.extend(bindings.iter().map(|binding| u32::from(binding.writable)));
        key.push(self.is_recording().into());
        let mut pipelines = self.pipelines.borrow_mut();
        let pipeline = pipelines.entry(key).or_insert_with(|| self.compile(bindings, describe()));
        pipeline.creation.check()?;
        Ok(pipeline.clone())
    }

    fn compile(&self, bindings: &[Binding], (label, shader): (String, Shader)) -> Rc<Pipeline> {
        let ((pipeline, background), report) = self.ledger.watch(|| {
            let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(&label),
                source: wgpu::ShaderSource::Wgsl(shader.module().into()),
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
            // A call is about to be submitted, so it needs its pipeline now. A program does not run yet, so its
            // pipelines can compile in the background, side by side.
            if !self.is_recording() {
                pipeline.on(&self.device);
                return (pipeline, None);
            }
            let compiler = adopt::compiler_on(&self.raw);
            let (stand_in, _) = adopt::device(&compiler);
            pipeline.create(&stand_in);
            (pipeline, Some((stand_in, JsFuture::from(compiler.ready()))))
        });
        let created = pipeline.clone();
        let _ = self.ledger.enter(async move {
            let mut failure = report.failure().await;
            if let Some((stand_in, ready)) = background {
                match ready.await {
                    Ok(_) => _ = created.on(&stand_in),
                    Err(thrown) => failure = failure.or(Some(Error::new(Code::GpuFailure, message_of(&thrown)))),
                }
            }
            created.creation.settle(match failure {
                Some(error) if error.code == Code::GpuFailure => Some(created.compile_error(shader, error).await),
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
}
