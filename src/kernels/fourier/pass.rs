//! Launches shaders/fourier/pass.wgsl: once for a length that fits in workgroup memory, and else several times.

use super::{roots, split};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Factor;
use crate::kernels::binder::{Launch, operation_cost};
use crate::shaders::fourier::{ENDS, PASS};
use crate::tuning::Choice;

/// The elements that a thread has at most, before rounding up to whole butterflies.
const SHARE: u32 = 16;
/// Workgroup memory has a gap after this many elements of an unrolled pass.
const GAP_EVERY: u32 = 16;
/// The workgroup memory that the kernel for all lengths takes, which is what every device has; and its threads.
const ROLLED_BYTES: u32 = 16 << 10;
const ROLLED_THREADS: u32 = 128;
/// Strands that lie side by side go together until they span this, so that memory is fetched in whole pieces.
const SIDE_BY_SIDE_BYTES: u32 = 64;
/// With fewer elements in all, compiling a kernel for the length would take longer than it could ever save.
const FEWEST_UNROLLED: u64 = 1 << 14;

/// These are for shaders/fourier/ends.wgsl.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub view: &'a View,
    /// The length of the transform that the caller asked for.
    pub whole: u32,
    pub mirrors: bool,
    pub conjugates: bool,
    pub factors: Option<&'a View>,
}

#[derive(Clone, Copy)]
pub struct Output<'a> {
    pub view: &'a View,
    /// They multiply the conjugates of the results.
    pub factors: Option<&'a View>,
    /// Whether the signal is real, so that some results must be.
    pub is_of_real: bool,
    pub conjugates: bool,
    pub scale: f64,
}

impl<'a> From<&'a View> for Input<'a> {
    fn from(view: &'a View) -> Self {
        Self { view, whole: view.rows, mirrors: false, conjugates: false, factors: None }
    }
}

impl<'a> From<&'a View> for Output<'a> {
    fn from(view: &'a View) -> Self {
        Self { view, factors: None, is_of_real: false, conjugates: false, scale: 1.0 }
    }
}

struct Pass {
    length: u32,
    radices: Vec<u32>,
    twiddles: View,
}

pub struct Passes {
    scalar: Dtype,
    length: u32,
    passes: Vec<Pass>,
    is_unrolled: bool,
    threads: u32,
    /// The elements that a workgroup can have.
    capacity: u32,
}

/// Whether neighbouring lines are nearer in memory than the elements of one are.
fn runs_across(view: &View) -> bool {
    let between = if view.cols > 1 { view.col_stride } else { view.batch.stride };
    between != 0 && between.abs() < view.row_stride.abs()
}

impl Passes {
    /// Plans the tables, which serve any number of runs on parts of `x` and `out`.
    pub fn new(work: &mut Work, scalar: Dtype, length: u32, x: &View, out: &View) -> Result<Self> {
        let (tuning, bytes) = (&work.tuning, scalar.bytes() as u32);
        let count = u64::from(length) * u64::from(out.cols) * u64::from(out.batch.count);
        // Emulated f64 is far slower than any loop around it, and the butterfly of a large prime would be too long.
        let may_unroll = !scalar.is_double() && split::radices(length, 1)[0] <= SHARE;
        let is_unrolled = may_unroll
            && tuning.choose(Choice::FourierUnroll, (tuning.unrolls() && count >= FEWEST_UNROLLED).into()) != 0;
        let (threads, capacity) = if is_unrolled {
            // Each strand has one more gap at its end.
            let room = work.gpu.limits.max_compute_workgroup_storage_size / bytes - 2 * tuning.threads;
            (tuning.threads, (room / (GAP_EVERY + 1) * GAP_EVERY).min(tuning.threads * SHARE))
        } else {
            (ROLLED_THREADS, ROLLED_BYTES / bytes)
        };
        let side_by_side = SIDE_BY_SIDE_BYTES / bytes;
        let together = if out.cols > 1 {
            out.cols
        } else if runs_across(x) {
            out.batch.count
        } else {
            1
        };
        let longest = [together.min(side_by_side).next_power_of_two(), side_by_side]
            .map(|strands| tuning.choose(Choice::FourierLongest, u32::MAX).min(capacity / strands));
        let most_twos = tuning.choose(Choice::FourierTwos, if is_unrolled { 4 } else { 3 });

        let mut passes: Vec<Pass> = Vec::new();
        for length in split::passes(length, longest, most_twos) {
            let radices = split::radices(length, most_twos);
            let twiddles = match passes.iter().find(|earlier| earlier.length == length) {
                Some(earlier) => earlier.twiddles.clone(),
                None => roots::twiddles(work, scalar, &radices)?,
            };
            passes.push(Pass { length, radices, twiddles });
        }
        Ok(Self { scalar, length, passes, is_unrolled, threads, capacity })
    }

    pub fn is_single(&self) -> bool {
        self.passes.len() == 1
    }

    pub fn run(&self, work: &mut Work, input: &Input, output: &Output) -> Result {
        let (mut done, mut so_far) = (1, None);
        for pass in &self.passes {
            let (cols, count) = (output.view.cols, output.view.batch.count);
            let is_last = done * pass.length == self.length;
            let next = if is_last { None } else { Some(View::scratch(work, self.scalar, (self.length, cols), count)?) };
            let from = so_far.as_ref().map_or(*input, |view| Input { whole: input.whole, ..Input::from(view) });
            self.launch(work, pass, done, &from, &next.as_ref().map_or(*output, Output::from))?;
            (done, so_far) = (done * pass.length, next);
        }
        Ok(())
    }

    /// `done` is the product of the lengths of the passes before.
    fn launch(&self, work: &mut Work, pass: &Pass, done: u32, input: &Input, output: &Output) -> Result {
        let (Self { scalar, is_unrolled, threads, capacity, .. }, Pass { length, radices, twiddles }) = (self, pass);
        let (x, out, parts) = (input.view, output.view, self.length / length);
        let strands = parts * out.cols * out.batch.count;
        let reads_across = parts > 1 || runs_across(x);
        let writes_across = done > 1 || out.cols > 1;

        let full_team = length.div_ceil(radices.iter().fold(1, |most, &radix| radix.max(most)).min(SHARE));
        let fewest = if reads_across || writes_across { SIDE_BY_SIDE_BYTES / scalar.bytes() as u32 } else { 1 };
        let teams = work.tuning.choose(Choice::FourierTeams, (threads / full_team).max(fewest)).min(capacity / length);
        // A power of two leaves each thread its share, and whole pieces of memory.
        let teams = 1 << teams.min(*threads).ilog2();
        let team = full_team.min(threads / teams);
        let each: Vec<u32> = radices.iter().map(|radix| (length / radix).div_ceil(team)).collect();
        let pitch = (length + length / GAP_EVERY) | 1;

        let mut launch = Launch::new("fourier", *scalar, 1, &[&PASS, &ENDS]);
        let fixed = |value: u32| if *is_unrolled { value } else { 1 };
        let (mut held, mut room, mut group_size) = (2 * SHARE, *capacity, *threads);
        if *is_unrolled {
            launch.bound_of_loop("stages", radices.len() as u32);
            (held, room, group_size) = (0, if radices.len() > 1 { teams * pitch } else { 1 }, teams * team);
            for (&radix, &each) in radices.iter().zip(&each) {
                let (levels, pairs) = (radix.trailing_zeros(), radix / 2);
                let (evens, odds) = if levels > 0 { (radix, 0) } else { (0, pairs + 1) };
                held = held.max(each * radix);
                for (name, bound) in [
                    ("radix", radix),
                    ("each", each),
                    ("levels", levels),
                    ("pairs", pairs),
                    ("evens", evens),
                    ("odds", odds),
                ] {
                    launch.bound_of_loop(name, bound);
                }
            }
        }
        let (no_complex, no_real) = (x.absent(*scalar), x.absent(scalar.real()));
        let either = |view: &View| {
            if view.dtype.is_complex() { [view.clone(), no_real.clone()] } else { [no_complex.clone(), view.clone()] }
        };
        let ([complex_x, real_x], [complex_out, real_out]) = (&either(x), &either(out));
        let scale = Factor::real(scalar.real(), output.scale);
        let products: u32 = radices.iter().map(|radix| 2 + radix / 2).sum();

        roots::with_roots(&mut launch, *scalar, done * length, radices)
            .teamed()
            .constant("THREADS", group_size)
            .constant("ROOM", room)
            .constant("HELD", held)
            .constant("GAP_EVERY", GAP_EVERY)
            .constant("LENGTH", fixed(*length))
            .constant("PITCH", fixed(pitch))
            .constant("STAGES", fixed(radices.len() as u32))
            .constant("RADICES", fixed(roots::packed(radices)))
            .constant("TEAM", fixed(team))
            .constant("TEAMS", fixed(teams))
            .flag("UNROLLED", *is_unrolled)
            .flag("FOLLOWS", done > 1)
            .flag("MIRRORS", input.mirrors)
            .flag("READS_REAL", !x.dtype.is_complex())
            .flag("HAS_BEFORE", input.factors.is_some())
            .flag("HAS_AFTER", output.factors.is_some())
            .param("length", *length)
            .param("stages", radices.len() as u32)
            .param("team", team)
            .param("teams", teams)
            .param("strands", strands)
            .param("cols", out.cols)
            .param("parts", parts)
            .param("done", done)
            .param("reads_across", reads_across.into())
            .param("writes_across", writes_across.into())
            .param("whole", input.whole)
            .param("given", if input.mirrors { x.rows.min(input.whole / 2 + 1) } else { x.rows })
            .param("kept", out.rows)
            .param("conjugates_x", input.conjugates.into())
            .param("conjugates_out", output.conjugates.into())
            .param("is_of_real", output.is_of_real.into())
            .scalar("scale", &scale)
            .read("x", complex_x, false)
            .read("real_x", real_x, false)
            .read("twiddles", twiddles, false)
            .read("before", input.factors.unwrap_or(&no_complex), false)
            .read("after", output.factors.unwrap_or(&no_complex), false)
            .write("out", complex_out, false)
            .write("real_out", real_out, false)
            .run(
                work,
                strands.div_ceil(teams).into(),
                u64::from(teams * length) * (64 + u64::from(products) * operation_cost(*scalar)),
            )
    }
}
