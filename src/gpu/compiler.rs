//! Compiles pipelines in the background, side by side, and says where a shader that fails is wrong.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};

use super::{Gpu, Pipeline, adopt, guest};
use crate::error::{Code, Error, message_of};

/// The pipelines that have been asked for, and not yet handed to the browser.
#[derive(Default)]
pub struct Requests {
    waiting: RefCell<Vec<Rc<Pipeline>>>,
    are_being_served: Cell<bool>,
}

impl Pipeline {
    /// `compiler` is the device, or what stands in for it.
    fn create(&self, gpu: &Gpu, compiler: &wgpu::Device) -> wgpu::ComputePipeline {
        let module = self.module.get_or_init(|| {
            let source = wgpu::ShaderSource::Wgsl(self.shader.borrow().module().into());
            gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&self.label), source })
        });
        let layouts =
            wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&self.layout)], ..Default::default() };
        compiler.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&self.label),
            layout: Some(&gpu.device.create_pipeline_layout(&layouts)),
            module,
            entry_point: Some("main"),
            compilation_options: Default::default(),
            cache: None,
        })
    }

    /// The first error in its text, with the file and line that it comes from.
    async fn first_error(&self) -> Option<String> {
        let messages = self.module.get()?.get_compilation_info().await.messages;
        let first = messages.iter().find(|message| message.message_type == wgpu::CompilationMessageType::Error)?;
        let origin = self.shader.borrow().origin(first.location?.line_number)?;
        Some(format!("{origin}: {}", first.message.replace(guest::SUFFIX, "")))
    }

    async fn settle(&self, mut failure: Option<Error>) {
        if let Some(reported) = failure.take_if(|error| error.code == Code::GpuFailure) {
            let cause = self.first_error().await.unwrap_or_else(|| reported.message.clone());
            let message = format!("the shader \"{}\" failed to compile: {cause}", self.label);
            failure = Some(Error::new(Code::Shader, message));
        }
        // It is compiled twice if `compile_now` could not wait for the background. The first report stands.
        if self.creation.is_pending() {
            self.creation.settle(failure);
            self.shader.take();
            self.known.resolve(&JsValue::UNDEFINED);
        }
    }
}

impl Gpu {
    /// Has the pipeline compiled in the background. That starts when the tick ends, so that a `flush` before then
    /// does not lead to compiling it twice.
    pub(super) fn compile(self: &Rc<Self>, pipeline: &Rc<Pipeline>) {
        if pipeline.is_requested.replace(true) {
            return;
        }
        self.requests.waiting.borrow_mut().push(pipeline.clone());
        if !self.requests.are_being_served.replace(true) {
            spawn_local(self.clone().serve_requests());
        }
    }

    /// The longest goes first, since it is likely to finish last.
    fn next_request(&self) -> Option<Rc<Pipeline>> {
        let mut waiting = self.requests.waiting.borrow_mut();
        let longest = (0..waiting.len()).max_by_key(|&at| waiting[at].shader.borrow().length())?;
        Some(waiting.remove(longest))
    }

    async fn serve_requests(self: Rc<Self>) {
        while let Some(pipeline) = self.next_request() {
            if self.check().is_err() {
                pipeline.settle(self.check().err()).await;
            } else if !pipeline.is_ready() {
                self.start_compiling(pipeline).await;
            }
        }
        self.requests.are_being_served.set(false);
    }

    /// The browser parses a shader on the thread that serves every user of the GPU, and only then compiles it on
    /// another. This ends when the parsing does, so that others get their turn between two shaders.
    async fn start_compiling(self: &Rc<Self>, pipeline: Rc<Pipeline>) {
        let compiler = adopt::compiler_on(&self.raw);
        let (stand_in, _) = adopt::device(&compiler);
        let (_, report) = self.ledger.watch(|| pipeline.create(self, &stand_in));
        let compiling = JsFuture::from(compiler.ready());
        let mut failure = report.failure().await;
        let gpu = self.clone();
        spawn_local(async move {
            match compiling.await {
                Ok(_) if failure.is_none() => _ = pipeline.compiled.get_or_init(|| pipeline.create(&gpu, &stand_in)),
                Ok(_) => {}
                Err(thrown) => failure = failure.or(Some(Error::new(Code::GpuFailure, message_of(&thrown)))),
            }
            pipeline.settle(failure).await;
            gpu.send_ready();
        });
    }

    /// For work that cannot wait. Until the browser has finished, it serves no other user of the GPU.
    pub(super) fn compile_now(&self, pipeline: &Rc<Pipeline>) {
        if pipeline.is_ready() {
            return;
        }
        let (_, report) = self.ledger.watch(|| pipeline.compiled.set(pipeline.create(self, &self.device)));
        let pipeline = pipeline.clone();
        let _ = self.ledger.enter(async move { pipeline.settle(report.failure().await).await });
    }
}
