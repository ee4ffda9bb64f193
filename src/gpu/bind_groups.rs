//! Makes bind groups, and keeps them, so that calls on the same buffers can share one.

use std::num::NonZeroU64;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Buffer, Gpu, MAX_PARAMS, Pipeline};

/// The cache starts afresh once this many have been made.
const MAX_MADE: usize = 4096;

/// The part of a buffer that a dispatch binds, from binding 1 on.
#[derive(Clone)]
pub struct Binding {
    pub buffer: Rc<Buffer>,
    pub offset: u64,
    pub size: u64,
    pub writable: bool,
}

/// The fields of each binding, with the buffer's id for the buffer.
type Key = Vec<(u32, u64, u64, bool)>;

#[derive(Default)]
pub struct Cache {
    /// Layouts of the same shape are interchangeable, so pipelines share these.
    groups: FxHashMap<Key, wgpu::BindGroup>,
    /// The groups of each buffer, so that destroying one does not search them all.
    by_buffer: FxHashMap<u32, Vec<Key>>,
    made: usize,
}

impl Gpu {
    fn new_bind_group(&self, pipeline: &Pipeline, bindings: &[Binding]) -> wgpu::BindGroup {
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
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &pipeline.layout, entries: &entries };
        let create = || self.device.create_bind_group(&descriptor);
        // A bad bind group fails the submit that uses it; the scopes keep that off the console.
        if bindings.iter().any(|binding| binding.buffer.is_risky()) { self.ledger.watch(create).0 } else { create() }
    }

    /// Its parameters are those of whichever submit uses it.
    pub(super) fn bind_group(&self, pipeline: &Pipeline, bindings: &[Binding]) -> wgpu::BindGroup {
        let key: Key = bindings.iter().map(|b| (b.buffer.id, b.offset, b.size, b.writable)).collect();
        let mut cache = self.bind_groups.borrow_mut();
        if let Some(group) = cache.groups.get(&key) {
            return group.clone();
        }
        if cache.made >= MAX_MADE {
            *cache = Cache::default();
        }
        cache.made += 1;
        for binding in bindings {
            cache.by_buffer.entry(binding.buffer.id).or_default().push(key.clone());
        }
        let group = self.new_bind_group(pipeline, bindings);
        cache.groups.insert(key, group.clone());
        group
    }

    /// Drops the cached bind groups that would keep a buffer's memory from the garbage collector.
    pub fn forget(&self, buffer: &Buffer) {
        let mut cache = self.bind_groups.borrow_mut();
        for key in cache.by_buffer.remove(&buffer.id).unwrap_or_default() {
            cache.groups.remove(&key);
        }
    }
}
