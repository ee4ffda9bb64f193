//! The decisions that planners make by the adapter and the shape. Tests and tuning sweeps override
//! them by name, to reach at small sizes what only a large problem or another GPU would get.

use super::Gpu;
use crate::error::Result;

macro_rules! choices {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $samples:expr;)+) => {
        #[derive(Clone, Copy)]
        pub enum Choice { $($(#[$doc])* $variant,)+ }

        impl Choice {
            pub const NAMES: &[&str] = &[$($name),+];
            /// For each choice, the values with which tests/portability tries every call.
            #[cfg(feature = "signatures")]
            pub const SAMPLES: &[&[u32]] = &[$(&$samples),+];
        }
    };
}

choices! {
    /// Whether to plan for a processor that stands in for a GPU.
    Software = "software", [1];
    /// Whether long inner loops are written out.
    Unroll = "unroll", [0];
    /// The most f32 operations in one submit, as a power of two.
    SubmitCost = "submit.cost", [];
    /// The most terms of a sum that one thread takes in turn.
    LongestRun = "longest.run", [128];
    AttentionPieces = "attention.pieces", [1, 3];
    /// For f64: 0 emulates each product, 1 cuts it into wide digits and 2 into packed ones.
    GemmDigits = "gemm.digits", [0, 1, 2];
    GemmPanel = "gemm.panel", [];
    GemmPeel = "gemm.peel", [];
    GemmPieces = "gemm.pieces", [1, 3];
    GemmRepack = "gemm.repack", [0, 1];
    GemmTile = "gemm.tile", [0, 1, 2, 3];
    ReduceEach = "reduce.each", [];
    ReduceGroups = "reduce.groups", [];
    ReduceLanes = "reduce.lanes", [];
    ReducePieces = "reduce.pieces", [1, 3];
    ReduceTotals = "reduce.totals", [1, 2, 4];
    ReduceUnroll = "reduce.unroll", [1, 4];
    SubstituteSteps = "substitute.steps", [];
    SymvTiled = "symv.tiled", [0, 1];
}

impl Gpu {
    /// Without a value, the planner chooses again.
    pub fn force(&self, name: &str, value: Option<u32>) -> Result {
        let Some(at) = Choice::NAMES.iter().position(|known| *known == name) else {
            fail!("there is no choice '{name}'; there are {}", Choice::NAMES.join(", "));
        };
        self.forced[at].set(value);
        Ok(())
    }

    /// The forced value of a choice, or else the one that its planner prefers.
    pub fn choose(&self, choice: Choice, preferred: u32) -> u32 {
        self.forced[choice as usize].get().unwrap_or(preferred)
    }

    pub fn is_software(&self) -> bool {
        self.choose(Choice::Software, self.is_fallback_adapter.into()) != 0
    }

    /// Whether to write out long inner loops, which a software adapter takes seconds to compile.
    pub fn unrolls(&self) -> bool {
        self.choose(Choice::Unroll, (!self.is_software()).into()) != 0
    }
}
