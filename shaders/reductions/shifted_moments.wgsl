// Completes moments.wgsl for the elements a - b, by Welford's method. With b one of the elements, no digit of
// the spread is lost to a large mean. b may also be absent.

// The count, the mean and the sum of squared deviations.
alias Running = vec3f;

fn no_terms() -> Running { return Running(); }
fn settle(running: Running) -> Total { return Total(u32(running.x), bitcast<vec2u>(running.yz), 0u); }

fn fold(running: Running, term: Term) -> Running {
  let gap = term.a - term.b - running.y;
  let shift = gap / (running.x + 1.0);
  return running + vec3f(1.0, shift, gap * (shift * running.x));
}

fn variance_of(total: Total, freedom: f32) -> f32 { return real_div(bitcast<f32>(total.z), freedom); }
