//! What the wasm for the processor exports. Its classes have the methods of those in ../gpu that make sense without a GPU.

mod context;
mod job;
mod program;
