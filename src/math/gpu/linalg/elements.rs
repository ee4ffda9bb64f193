//! The small steps that factorisations share: formulas on elements, searches along a line, and products.

use crate::array::{Band, Banded, Dtype, View, regroup};
use crate::error::Result;
use crate::gpu::{Explain, Work};
use crate::kernels::formula::{Input, integer, read, scalar};
use crate::kernels::gemm::{Product, gemm};
use crate::kernels::linalg::{helpers, report_failure};
use crate::kernels::map::Map;
use crate::kernels::matvec::multiply;
use crate::kernels::reduce::{Reduction, Terms, keep, reduce};
use crate::kernels::{Factor, Formula};
use crate::shaders::Source;
use crate::shaders::formulas::{arithmetic, moves};
use crate::shaders::linalg::{ANY_BITS, FIRST, FIRST_NOT_FINITE, FIRST_SET, FIRST_ZERO, LARGEST, formulas};

/// A matrix in scratch memory whose rows start on whole packs, so that its blocks suit the widest loads.
pub fn room(work: &mut Work, dtype: Dtype, (rows, cols): (u32, u32), count: u32) -> Result<View> {
    let padded = if cols == 1 { 1 } else { cols.next_multiple_of(4) };
    Ok(View::scratch(work, dtype, (rows, padded), count)?.column_range(0..cols))
}

/// A u32 for each matrix.
pub fn words(work: &mut Work, count: u32) -> Result<View> {
    View::scratch(work, Dtype::U32, (1, 1), count)
}

pub fn word(value: i32) -> Input {
    integer(value as u32)
}

pub fn number(dtype: Dtype, value: f64) -> Input {
    scalar(&Factor::real(dtype, value))
}

/// Gives a single number, row or column to every element of a matrix like `like`.
pub fn spread(view: &View, like: &View) -> Input {
    read(&view.broadcast(like.shape()))
}

/// Applies a formula of shaders/linalg/formulas.wgsl to a band.
pub fn apply_to(work: &mut Work, scalar: Dtype, band: Band, mut formula: Formula) -> Result {
    if formula.output().view.is_empty() {
        return Ok(());
    }
    if band == Band::ALL && !formula.is_indexed() && formula.batch_count() > 1 && work.status.is_none() {
        gather_small_matrices(&mut formula);
    }
    let sources = if scalar == Dtype::U32 { &[] } else { helpers(scalar) };
    // These are a small part of any job, so they take the form that compiles soonest.
    Map { band, pack: 1, sources, cost: 64, ..Map::new(scalar) }.run(work, formula)
}

fn gather_small_matrices(formula: &mut Formula) {
    let inputs =
        formula.inputs.iter_mut().filter_map(|input| if let Input::Read(read) = input { Some(read) } else { None });
    let mut views: Vec<_> = formula.outputs.iter_mut().chain(inputs).map(|operand| &mut operand.view).collect();
    let (count, knows_diagonal) = (views[0].batch.count, |view: &&mut View| view.structure.is_special());
    if !views.iter().any(knows_diagonal) {
        views.iter_mut().for_each(|view| view.batch.count = count);
        regroup(&mut views);
    }
}

pub fn apply(work: &mut Work, scalar: Dtype, formula: Formula) -> Result {
    apply_to(work, scalar, Band::ALL, formula)
}

pub fn copy_band(work: &mut Work, from: &View, band: Band, to: &View) -> Result {
    apply_to(work, from.dtype, band, moves::SAME.writing([read(from)], [to]))
}

pub fn fill_band(work: &mut Work, out: &View, band: Band, value: f64) -> Result {
    apply_to(work, out.dtype, band, moves::SAME.writing([number(out.dtype, value)], [out]))
}

pub fn fill_with(work: &mut Work, out: &View, value: f64) -> Result {
    fill_band(work, out, Band::ALL, value)
}

pub fn zero_below(work: &mut Work, out: &View) -> Result {
    fill_band(work, out, Band::BELOW, 0.0)
}

pub fn identity(work: &mut Work, dtype: Dtype, shape: (u32, u32), count: u32) -> Result<View> {
    let out = room(work, dtype, shape, count)?;
    fill_with_identity(work, &out)?;
    Ok(out)
}

pub fn fill_with_identity(work: &mut Work, out: &View) -> Result {
    apply(work, out.dtype, formulas::IDENTITY.writing([Input::Row, Input::Column], [out]))
}

/// out ← x, or `replacement` for a matrix that has failed
pub fn replace_failed(work: &mut Work, x: &View, info: &View, replacement: f64, out: &View) -> Result {
    let inputs = [read(x), spread(info, x), number(x.dtype, replacement)];
    apply(work, x.dtype, formulas::UNLESS_FAILED.writing(inputs, [out]))
}

/// A search through a matrix takes little time beside the factorisation that it serves.
pub fn search(reduction: Reduction) -> Reduction {
    Reduction { helpers: helpers(reduction.scalar), is_minor: true, ..reduction }
}

/// Gives the formula the greatest magnitude of a real or imaginary part, in each row.
pub fn largest(work: &mut Work, a: &View, band: Band, formula: &Formula) -> Result {
    let reduction = search(Reduction::merged(&LARGEST, a.dtype, a.dtype.real()));
    reduce(work, reduction, &Terms { band, ..Terms::of(a) }, formula)
}

/// Those magnitudes as a vector.
pub fn largest_of_rows(work: &mut Work, a: &View, band: Band) -> Result<View> {
    let sizes = View::scratch(work, a.dtype.real(), (a.rows, 1), a.batch.count)?;
    largest(work, a, band, &keep(&sizes))?;
    Ok(sizes)
}

pub enum Sought {
    Zero,
    NotFinite,
    /// A word that is not zero.
    Set,
}

/// Gives the formula the number, from 1, of the first such element of a vector, or 0 if it has none.
pub fn find(work: &mut Work, sought: Sought, x: &View, formula: &Formula) -> Result {
    let (kind, scalar): (&'static Source, _) = match sought {
        Sought::Zero => (&FIRST_ZERO, x.dtype),
        Sought::NotFinite => (&FIRST_NOT_FINITE, x.dtype),
        Sought::Set => (&FIRST_SET, Dtype::F32),
    };
    let reduction = search(Reduction::new([kind, &FIRST], scalar, Dtype::U32));
    reduce(work, reduction, &Terms::of(&x.transposed()), formula)
}

/// Spoils all that the call writes if any matrix has failed. `explain` gets the place of the first, and its status.
pub fn report_first_failure(work: &mut Work, info: &View, explain: Explain) -> Result {
    let statuses = info.with_axes([(1, 0), (info.batch.count, info.batch.stride), (1, 1)]);
    let mut first = info.absent(Dtype::U32);
    if statuses.rows > 1 {
        first = words(work, 1)?;
        find(work, Sought::Set, &statuses, &keep(&first))?;
    }
    report_failure(work, &statuses, &first, explain)
}

/// Gives `then` the bits that are set in any element of a matrix of words, like `like`, which `fill` writes.
pub fn any_bits(work: &mut Work, like: &View, fill: &dyn Fn(&View) -> Formula, then: &Formula) -> Result {
    let flags = View::scratch(work, Dtype::U32, like.shape(), like.batch.count)?;
    apply(work, like.dtype, fill(&flags))?;
    let all = flags.arranged((1, flags.len() as u32), (0, 1));
    reduce(work, search(Reduction::merged(&ANY_BITS, Dtype::F32, Dtype::U32)), &Terms::of(&all), then)
}

/// Gives the formula each element of ab. See `Product::normwise`.
pub fn product(work: &mut Work, a: &View, b: &View, normwise: bool, formula: Formula) -> Result {
    if b.cols == 1 {
        return multiply(work, &Banded::whole(a), b, &formula);
    }
    gemm(work, Product { normwise, ..Product::new(a.dtype, a, b) }, formula)
}

/// The formula that takes each element of a product from `c`.
pub fn taken_from(c: &View) -> Formula {
    arithmetic::TAKEN_FROM.updating([Input::Value], [c])
}
