//! The functions of `ferroblas/math`. Shapes broadcast and types widen here, which no declaration could say, so each
//! function reads its own arguments, asks for its result, and hands views to src/math.
//!
//! pkg-template/math passes `out` first, then the function's arguments and options, in the order that it reads them.

mod call;
mod elementwise;
mod joining;
mod linalg;
mod lines;
mod matmul;
mod tensor;

pub use self::call::Call;
#[cfg(feature = "development")]
pub use self::elementwise::LEAVES;
use self::lines::{Summary, summarise};
use crate::error::Result;

type Function = fn(&mut Call) -> Result;

/// JavaScript calls each by its place here.
pub static FUNCTIONS: &[(&str, Function)] = &[
    ("expr", elementwise::evaluate),
    ("astype", elementwise::astype),
    ("uniform", |call| elementwise::random(call, false)),
    ("normal", |call| elementwise::random(call, true)),
    ("sum", |call| summarise(call, Summary::Sum)),
    ("mean", |call| summarise(call, Summary::Mean)),
    ("variance", |call| summarise(call, Summary::Variance)),
    ("std", |call| summarise(call, Summary::Deviation)),
    ("norm", |call| summarise(call, Summary::Norm)),
    ("min", |call| summarise(call, Summary::Value { greatest: false })),
    ("max", |call| summarise(call, Summary::Value { greatest: true })),
    ("argmin", |call| summarise(call, Summary::Position { greatest: false })),
    ("argmax", |call| summarise(call, Summary::Position { greatest: true })),
    ("cumsum", lines::cumsum),
    ("sort", |call| lines::sort(call, false)),
    ("argsort", |call| lines::sort(call, true)),
    ("concat", joining::concat),
    ("take", joining::take),
    ("matmul", matmul::matmul),
    ("cholesky", linalg::cholesky),
    ("choleskySolve", linalg::cholesky_solve),
    ("lu", linalg::lu),
    ("luSolve", linalg::lu_solve),
    ("solve", linalg::solve),
    ("solveTriangular", linalg::solve_triangular),
    ("inv", linalg::inv),
    ("det", |call| linalg::determinant(call, false)),
    ("slogdet", |call| linalg::determinant(call, true)),
    ("qr", linalg::qr),
    ("lstsq", linalg::lstsq),
    ("pinv", linalg::pinv),
    ("matrixRank", linalg::matrix_rank),
    ("eigh", |call| linalg::eigh(call, true)),
    ("eigvalsh", |call| linalg::eigh(call, false)),
    ("svd", |call| linalg::svd(call, true)),
    ("svdvals", |call| linalg::svd(call, false)),
];
