//! Launches shaders/fourier/pass.wgsl: once for a length that fits in workgroup memory, and else several times.

use super::roots;
use super::split::{self, LARGEST_RADIX};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Factor;
use crate::kernels::binder::{Launch, operation_cost};
use crate::shaders::fourier::{BUTTERFLY, ENDS, PASS};
use crate::tuning::Choice;

/// The elements that a thread has at most, before rounding up to whole butterflies.
const SHARE: u32 = 16;
/// Workgroup memory has a gap after this many elements of an unrolled pass.
const GAP_EVERY: u32 = 16;
/// The largest radix in f64 that is not prime.
const FEW: u32 = 8;
/// See `Term` in shaders/fourier/f64.wgsl.
const BYTES_OF_DOUBLE_TERM: u32 = 24;
/// The terms that the kernel for all lengths has room for at least, in f32.
const LEAST_ROOM: u32 = 2048;
/// What that kernel's loops cost for an element in a stage, in f32 operations.
const COST_OF_LOOPS: u64 = 512;
/// An unrolled workgroup has about this many threads if it may. Small ones wait less at their barriers.
const SMALL_GROUP: u32 = 64;
/// Strands that lie side by side go together until they span this, or at least half of it, so that memory is fetched in whole pieces.
const SIDE_BY_SIDE_BYTES: u32 = 128;
/// With fewer elements in all, compiling a kernel for the length would take longer than it could ever save.
const FEWEST_UNROLLED: u64 = 1 << 12;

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
        let may_unroll = !scalar.is_double() && split::small_factors(length).iter().all(|&prime| prime <= SHARE);
        let is_worth_it = tuning.unrolls() && (count >= FEWEST_UNROLLED || work.gpu.is_recording());
        let is_unrolled = may_unroll && tuning.choose(Choice::FourierUnroll, is_worth_it.into()) != 0;
        let room = work.gpu.limits.max_compute_workgroup_storage_size;
        let (capacity, fewest, largest_radix) = match scalar.is_double() {
            // Its arithmetic takes so long that scattered loads hardly matter.
            true => ((1 << (room / BYTES_OF_DOUBLE_TERM).ilog2()).min(tuning.threads * FEW), 1, FEW),
            // The gaps take room, and each strand has one more at its end. A very short line needs a team of several threads, or
            // their loads would be far apart.
            false => (
                ((room / bytes - tuning.threads) / (GAP_EVERY + 1) * GAP_EVERY).min(tuning.threads * SHARE),
                SIDE_BY_SIDE_BYTES / bytes / 2,
                if length <= SHARE { 4 } else { SHARE },
            ),
        };
        let together = if out.cols > 1 {
            out.cols
        } else if runs_across(x) {
            out.batch.count
        } else {
            1
        };
        let longest = [together.min(fewest).next_power_of_two(), fewest]
            .map(|strands| tuning.choose(Choice::FourierLongest, u32::MAX).min(capacity / strands));
        let largest_radix = tuning.choose(Choice::FourierRadix, largest_radix);

        let mut passes: Vec<Pass> = Vec::new();
        for length in split::passes(length, longest, largest_radix) {
            let radices = split::radices(length, largest_radix);
            let twiddles = match passes.iter().find(|earlier| earlier.length == length) {
                Some(earlier) => earlier.twiddles.clone(),
                None => roots::twiddles(work, scalar, &radices)?,
            };
            passes.push(Pass { length, radices, twiddles });
        }
        Ok(Self { scalar, length, passes, is_unrolled, capacity })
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
            let ends = (&from, &next.as_ref().map_or(*output, Output::from));
            if self.launch(work, pass, done, ends, self.is_unrolled)? {
                self.launch(work, pass, done, ends, false)?;
            }
            (done, so_far) = (done * pass.length, next);
        }
        Ok(())
    }

    /// `done` is the product of the lengths of the passes before. Returns true if it has left the work to the kernel for all
    /// lengths, while its own compiles.
    fn launch(
        &self,
        work: &mut Work,
        pass: &Pass,
        done: u32,
        (input, output): (&Input, &Output),
        is_unrolled: bool,
    ) -> Result<bool> {
        let (Self { scalar, capacity, .. }, Pass { length, radices, twiddles }) = (self, pass);
        let (x, out, parts, bytes) = (input.view, output.view, self.length / length, scalar.bytes() as u32);
        let strands = parts * out.cols * out.batch.count;
        let reads_across = parts > 1 || runs_across(x);
        let writes_across = done > 1 || out.cols > 1;

        let (threads, largest) = (work.tuning.threads, radices.iter().fold(1, |most, &radix| radix.max(most)));
        let full_team = length.div_ceil(largest.min(SHARE));
        let fewest = if reads_across || writes_across { SIDE_BY_SIDE_BYTES / bytes } else { 1 };
        let wanted = if is_unrolled { SMALL_GROUP } else { threads } / full_team;
        let teams = work.tuning.choose(Choice::FourierTeams, wanted.max(fewest)).min(capacity / length);
        // A power of two leaves each thread its share, and whole pieces of memory.
        let teams = 1 << teams.min(threads).ilog2();
        let team = full_team.min(threads / teams);
        let pitch = (length + length / GAP_EVERY) | 1;

        let mut launch = Launch::new("fourier", *scalar, 1, &[&PASS, &BUTTERFLY, &ENDS]);
        let fixed = |value: u32| if is_unrolled { value } else { 1 };
        let held = radices.iter().fold(0, |most, radix| most.max((length / radix).div_ceil(team) * radix));
        let (held, room, largest, threads) = if is_unrolled {
            unroll(&mut launch, pass, team);
            (held, if radices.len() > 1 { teams * pitch } else { 1 }, largest, teams * team)
        } else {
            // The kernel for all lengths comes in few sizes. In f64, powers of two gain from having a smaller one.
            let is_small = scalar.is_double() && length.is_power_of_two() && held <= FEW;
            let least = if scalar.is_double() { LEAST_ROOM / 4 } else { LEAST_ROOM };
            let room = (teams * length).next_power_of_two().max(least).min(*capacity);
            if is_small { (FEW, room, 1, threads) } else { (2 * SHARE, room, LARGEST_RADIX, threads) }
        };
        let (no_complex, no_real) = (x.absent(*scalar), x.absent(scalar.real()));
        let either = |view: &View| {
            if view.dtype.is_complex() { [view.clone(), no_real.clone()] } else { [no_complex.clone(), view.clone()] }
        };
        let ([complex_x, real_x], [complex_out, real_out]) = (&either(x), &either(out));
        let scale = Factor::real(scalar.real(), output.scale);
        let products: u32 = radices.iter().map(|radix| 2 + radix / 2).sum();
        let (groups, elements) = (u64::from(strands.div_ceil(teams)), u64::from(teams * length));
        let cost = elements * (u64::from(products) * operation_cost(*scalar) + COST_OF_LOOPS * radices.len() as u64);
        let (profile, has_interim) = (&work.tuning.profile, is_unrolled && !work.tuning.has_forced_choices());
        let interim_ns = has_interim.then(|| groups * cost / u64::from(profile.cores * profile.operations_per_core));

        roots::with_roots(&mut launch, *scalar, done * length, radices)
            .teamed()
            .constant("THREADS", threads)
            .constant("LARGEST", largest)
            .constant("ROOM", room)
            .constant("HELD", held)
            .constant("GAP_EVERY", GAP_EVERY)
            .constant("LENGTH", fixed(*length))
            .constant("PITCH", fixed(pitch))
            .constant("STAGES", fixed(radices.len() as u32))
            .constant("RADICES", fixed(roots::packed(radices)))
            .constant("TEAM", fixed(team))
            .constant("TEAMS", fixed(teams))
            .flag("UNROLLED", is_unrolled)
            .flag("FOLLOWS", done > 1)
            .flag("IS_ALONE", is_unrolled && parts == 1)
            .flag("READS_ACROSS", is_unrolled && reads_across)
            .flag("WRITES_ACROSS", is_unrolled && writes_across)
            .flag("PADS", !is_unrolled || input.mirrors || x.rows < self.length)
            .flag("CUTS", !is_unrolled || out.rows < self.length)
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
            .run_unless_compiling(work, groups, cost, interim_ns)
    }
}

/// Gives the bounds of the shader's loops in each stage.
fn unroll(launch: &mut Launch, Pass { length, radices, .. }: &Pass, team: u32) {
    launch.one_of_many().bound_of_loop("stages", radices.len() as u32);
    for (stage, &radix) in radices.iter().enumerate() {
        let (each, levels) = ((length / radix).div_ceil(team), radix.trailing_zeros());
        let [fetched, stored] = [stage == 0, stage + 1 == radices.len()].map(|is_so| if is_so { radix } else { 0 });
        launch
            .bound_of_loop("each", each)
            .bound_of_loop("levels", levels)
            .bound_of_loop("pairs", radix / 2)
            .bound_of_loop("columns", if radix.is_power_of_two() { 0 } else { 1 << levels })
            .bound_of_loop("folds", (radix >> levels) / 2)
            .bound_of_loop("fetched", fetched)
            .bound_of_loop("received", radix - fetched)
            .bound_of_loop("stored", stored)
            .bound_of_loop("passed", radix - stored);
    }
}
