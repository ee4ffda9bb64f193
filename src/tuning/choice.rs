//! The decisions that planners make from the profile and the shape. Tests and tuning sweeps override
//! them by name, to reach at small sizes what only a large problem or another GPU would get.

use super::Tuning;
use crate::error::Result;

macro_rules! choices {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $samples:expr;)+) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum Choice { $($(#[$doc])* $variant,)+ }

        impl Choice {
            pub const NAMES: &[&str] = &[$($name),+];
            const ALL: &[Self] = &[$(Self::$variant),+];
            /// For each choice, the values with which tests/portability tries every call.
            #[cfg(feature = "development")]
            pub const SAMPLES: &[&[u32]] = &[$(&$samples),+];
        }
    };
}

choices! {
    /// Swaps the whole profile: 1 for that of a software adapter, 0 for that of a large GPU.
    Software = "software", [1];
    /// Whether long inner loops are written out.
    Unroll = "unroll", [0];
    /// The most f32 operations in one submit, as a power of two.
    SubmitCost = "submit.cost", [];
    /// The most terms of a sum that one thread takes in turn.
    LongestRun = "longest.run", [128];
    AttentionPieces = "attention.pieces", [1, 3];
    /// The most queries that a workgroup of attention takes.
    AttentionQueries = "attention.queries", [4, 16];
    /// 0 sums a convolution directly, and 1 makes it a matrix product.
    ConvolutionKernel = "convolution.kernel", [];
    ConvolutionPieces = "convolution.pieces", [];
    /// The longest pass of a transform, its scratch memory as a power of two, and its largest radix that is not prime.
    FourierLongest = "fourier.longest", [];
    FourierScratch = "fourier.scratch", [];
    FourierRadix = "fourier.radix", [];
    /// The strands that a workgroup takes.
    FourierTeams = "fourier.teams", [];
    /// 1 compiles a kernel for the transform's length, and 0 takes the one for all lengths.
    FourierUnroll = "fourier.unroll", [];
    /// For f64: 0 emulates each product, 1 cuts it into wide digits and 2 into packed ones.
    GemmDigits = "gemm.digits", [0, 1, 2];
    /// Where each can serve: 0 for tiles, 1 for the kernel of tiny products, and 2 for that of thin ones.
    GemmKernel = "gemm.kernel", [0, 1, 2];
    GemmPanel = "gemm.panel", [];
    GemmPeel = "gemm.peel", [];
    GemmPieces = "gemm.pieces", [1, 3];
    /// 1 always runs the interim kernel in place of a product's tuned one, and 0 never does.
    GemmInterim = "gemm.interim", [1];
    GemmTile = "gemm.tile", [0, 1, 2, 3];
    /// The largest order of a matrix that gets the kernels for small ones, and of a leaf of divide and conquer.
    LinalgSmall = "linalg.small", [];
    LinalgLeaf = "linalg.leaf", [];
    /// The columns of a panel, and the reflectors that are applied together.
    LinalgPanel = "linalg.panel", [];
    LinalgBlock = "linalg.block", [];
    /// The elements of a panel that a thread has at a time, and the most rows for which one workgroup does it all.
    LinalgEach = "linalg.each", [];
    LinalgAlone = "linalg.alone", [];
    /// The words of a panel of LU that a thread may keep in registers.
    LinalgRegisters = "linalg.registers", [];
    /// The workgroups that share a tall panel.
    LinalgGroups = "linalg.groups", [];
    /// The loads of a thread in a sweep through the matrix.
    LinalgLoads = "linalg.loads", [];
    /// 0 keeps small matrices out of workgroup memory.
    LinalgStaged = "linalg.staged", [];
    /// The rows that neighbouring threads of a map go down, if an operand runs that way.
    MapStack = "map.stack", [];
    /// 0 reads a row again where it could be held in registers.
    ReduceHeld = "reduce.held", [0];
    ReduceLanes = "reduce.lanes", [];
    ReducePieces = "reduce.pieces", [1, 3];
    ReduceTotals = "reduce.totals", [1, 2, 4];
    ReduceUnroll = "reduce.unroll", [1, 4];
    /// The rounds that a team takes of a running sum, before the next takes over.
    ScanRounds = "scan.rounds", [];
    /// For adding rows by their indices: 0 sorts those, and 1 uses atomics.
    ScatterTally = "scatter.tally", [0, 1];
    SubstituteSteps = "substitute.steps", [];
    SymvTiled = "symv.tiled", [0, 1];
    /// 0 projects a single token in separate steps, as several are.
    TokenKernel = "token.kernel", [0];
}

impl Choice {
    pub fn named(name: &str) -> Result<Self> {
        match Self::NAMES.iter().position(|known| *known == name) {
            Some(at) => Ok(Self::ALL[at]),
            None => fail!("there is no choice '{name}'; there are {}", Self::NAMES.join(", ")),
        }
    }
}

impl Tuning {
    /// Without a value, the planner chooses again.
    pub fn force(&mut self, choice: Choice, value: Option<u32>) {
        self.forced[choice as usize] = value;
    }

    pub fn has_forced_choices(&self) -> bool {
        self.forced.iter().any(Option::is_some)
    }

    pub fn is_forced(&self, choice: Choice) -> bool {
        self.forced[choice as usize].is_some()
    }

    /// The forced value of a choice, or else the one that its planner prefers.
    pub fn choose(&self, choice: Choice, preferred: u32) -> u32 {
        self.forced[choice as usize].unwrap_or(preferred)
    }
}
