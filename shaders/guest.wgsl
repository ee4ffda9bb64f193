// Runs a user's own code, through the bridge that pkg-template/math/kernel.js writes for it.

// `subject` numbers the axis, among those of all the arrays.
fn is_within(subject: u32, index: i32, size: u32) -> bool {
  if (u32(index) >= size) { report(vec3u(subject, u32(index), size)); }
  return u32(index) < size;
}

fn run(group: u32, thread: u32) {
  let number = group * THREADS + thread;
  if (number < params.calls) { enter_bridge(number); }
}
