//! One dispatch of shaders/fourier/pass.wgsl.

use super::passes::{FEW, GAP_EVERY, Pass, Passes, SHARE, SIDE_BY_SIDE_BYTES, runs_across};
use super::roots;
use crate::array::View;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Factor;
use crate::kernels::gpu::binder::{Launch, operation_cost};
use crate::kernels::lengths::LARGEST_RADIX;
use crate::shaders::fourier::{BUTTERFLY, ENDS, PASS};
use crate::tuning::Choice;

/// The terms that the kernel for all lengths has room for at least, in f32.
const LEAST_ROOM: u32 = 2048;
/// What that kernel's loops cost for an element in a stage, in f32 operations.
const COST_OF_LOOPS: u64 = 512;
/// An unrolled workgroup has about this many threads if it may. Small ones wait less at their barriers.
const SMALL_GROUP: u32 = 64;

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

impl Passes {
    /// `done` is the product of the lengths of the passes before. Returns true if it has left the work to the kernel for all
    /// lengths, while its own compiles.
    pub fn launch(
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

        let variant = if is_unrolled { "fourier unrolled" } else { "fourier" };
        let mut launch = Launch::new(variant, *scalar, 1, &[&PASS, &BUTTERFLY, &ENDS]);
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
