//! faer's factorisations in double precision. Each allocates its own working memory, and says so if there is none.

use faer::diag::DiagMut;
use faer::dyn_stack::{MemBuffer, MemStack, StackReq};
use faer::linalg::cholesky::llt::factor as llt;
use faer::linalg::evd::{self, ComputeEigenvectors};
use faer::linalg::lu::partial_pivoting::factor as lu;
use faer::linalg::qr::no_pivoting::factor as qr;
use faer::linalg::svd::{self, ComputeSvdVectors, SvdParams};
use faer::traits::ComplexField;
use faer::{Auto, MatMut, MatRef, Par, c64};

pub enum Failure {
    /// So many bytes could not be allocated.
    OutOfMemory(usize),
    NoConvergence,
}

type Result<T = ()> = std::result::Result<T, Failure>;

/// Matrices should be column-major.
pub trait Factorise: Sized {
    /// The lower triangle becomes L. Gives the column of a pivot that is not positive.
    fn cholesky(a: MatMut<Self>) -> Result<Option<usize>>;

    /// Row i of the factors is row `order[i]` of the matrix. What follows a zero pivot is NaN.
    fn lu(a: MatMut<Self>, order: &mut [u32], inverse_order: &mut [u32]) -> Result;

    /// Reflector k is I − vvᴴ / `blocks[k % its rows, k]`. Gives their number, which is less if a column was passed over
    /// because little was left of it.
    fn qr(a: MatMut<Self>, blocks: MatMut<Self>) -> Result<usize>;

    /// How many rows `qr`'s blocks should have.
    fn qr_block(rows: usize, cols: usize) -> usize;

    /// Reads the lower triangle. The values ascend.
    fn eigh(a: MatRef<Self>, values: &mut [Self], vectors: Option<MatMut<Self>>) -> Result;

    /// The values descend.
    fn svd(a: MatRef<Self>, values: &mut [Self], u: Option<MatMut<Self>>, v: Option<MatMut<Self>>) -> Result;

    /// The vectors have any length. Those of a real matrix's complex pair are two columns: the real and the imaginary part
    /// of the first. `imaginary` gets those parts of its values.
    fn eig(a: MatRef<Self>, values: &mut [Self], imaginary: &mut [f64], vectors: Option<MatMut<Self>>) -> Result;
}

fn with_memory<T>(needed: StackReq, action: impl FnOnce(&mut MemStack) -> T) -> Result<T> {
    let mut memory = MemBuffer::try_new(needed).map_err(|_| Failure::OutOfMemory(needed.size_bytes()))?;
    Ok(action(MemStack::new(&mut memory)))
}

fn converging<E>(needed: StackReq, action: impl FnOnce(&mut MemStack) -> std::result::Result<(), E>) -> Result {
    with_memory(needed, action)?.map_err(|_| Failure::NoConvergence)
}

fn eigenvectors<T>(place: &Option<MatMut<T>>) -> ComputeEigenvectors {
    if place.is_some() { ComputeEigenvectors::Yes } else { ComputeEigenvectors::No }
}

fn singular_vectors<T>(place: &Option<MatMut<T>>) -> ComputeSvdVectors {
    match place {
        None => ComputeSvdVectors::No,
        Some(place) if place.nrows() == place.ncols() => ComputeSvdVectors::Full,
        Some(_) => ComputeSvdVectors::Thin,
    }
}

fn for_eig<T: ComplexField>(order: usize, vectors: &Option<MatMut<T>>) -> StackReq {
    evd::evd_scratch::<T>(order, ComputeEigenvectors::No, eigenvectors(vectors), Par::Seq, Default::default())
}

fn real_eig(a: MatRef<f64>, real: &mut [f64], imaginary: &mut [f64], vectors: Option<MatMut<f64>>) -> Result {
    let [real, imaginary] = [real, imaginary].map(DiagMut::from_slice_mut);
    converging(for_eig(a.nrows(), &vectors), |stack| {
        evd::evd_real(a, real, imaginary, None, vectors, Par::Seq, stack, Default::default())
    })
}

fn complex_eig(a: MatRef<c64>, values: &mut [c64], _: &mut [f64], vectors: Option<MatMut<c64>>) -> Result {
    converging(for_eig(a.nrows(), &vectors), |stack| {
        evd::evd_cplx(a, DiagMut::from_slice_mut(values), None, vectors, Par::Seq, stack, Default::default())
    })
}

macro_rules! factorise {
    ($type:ty, $eig:ident) => {
        impl Factorise for $type {
            fn cholesky(a: MatMut<Self>) -> Result<Option<usize>> {
                let needed = llt::cholesky_in_place_scratch::<Self>(a.nrows(), Par::Seq, Default::default());
                with_memory(needed, |stack| {
                    let outcome = llt::cholesky_in_place(a, Default::default(), Par::Seq, stack, Default::default());
                    outcome.err().map(|llt::LltError::NonPositivePivot { index }| index)
                })
            }

            fn lu(a: MatMut<Self>, order: &mut [u32], inverse_order: &mut [u32]) -> Result {
                let needed = lu::lu_in_place_scratch::<u32, Self>(a.nrows(), a.ncols(), Par::Seq, Default::default());
                with_memory(needed, |stack| {
                    lu::lu_in_place(a, order, inverse_order, Par::Seq, stack, Default::default());
                })
            }

            fn qr(a: MatMut<Self>, blocks: MatMut<Self>) -> Result<usize> {
                let (rows, cols, block) = (a.nrows(), a.ncols(), blocks.nrows());
                let needed = qr::qr_in_place_scratch::<Self>(rows, cols, block, Par::Seq, Default::default());
                with_memory(needed, |stack| qr::qr_in_place(a, blocks, Par::Seq, stack, Default::default()).rank)
            }

            fn qr_block(rows: usize, cols: usize) -> usize {
                qr::recommended_block_size::<Self>(rows, cols)
            }

            fn eigh(a: MatRef<Self>, values: &mut [Self], vectors: Option<MatMut<Self>>) -> Result {
                let (values, wanted) = (DiagMut::from_slice_mut(values), eigenvectors(&vectors));
                let needed = evd::self_adjoint_evd_scratch::<Self>(a.nrows(), wanted, Par::Seq, Default::default());
                converging(needed, |stack| {
                    evd::self_adjoint_evd(a, values, vectors, Par::Seq, stack, Default::default())
                })
            }

            fn svd(a: MatRef<Self>, values: &mut [Self], u: Option<MatMut<Self>>, v: Option<MatMut<Self>>) -> Result {
                // It must not begin with QR, since a column that is passed over there would lose a small singular value.
                let params = || SvdParams { qr_ratio_threshold: f64::INFINITY, ..Auto::<Self>::auto() }.into();
                let (left, right) = (singular_vectors(&u), singular_vectors(&v));
                let needed = svd::svd_scratch::<Self>(a.nrows(), a.ncols(), left, right, Par::Seq, params());
                converging(needed, |stack| {
                    svd::svd(a, DiagMut::from_slice_mut(values), u, v, Par::Seq, stack, params())
                })
            }

            fn eig(
                a: MatRef<Self>,
                values: &mut [Self],
                imaginary: &mut [f64],
                vectors: Option<MatMut<Self>>,
            ) -> Result {
                $eig(a, values, imaginary, vectors)
            }
        }
    };
}

factorise!(f64, real_eig);
factorise!(c64, complex_eig);
