// The entry point of every kernel. Workgroups are numbered along one line, which the host folds
// into two dimensions past 65,535 and cuts into several dispatches for the watchdog.
// A kernel supplies THREADS and run(group, thread).

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let group = params.first_group + id.y * grid.x + id.x;
  if (group < params.end_group) {
    run(group, thread);
  }
}

// Which matrix of a batch the accessors reach.
var<private> layer = 0u;

fn div_ceil(count: u32, size: u32) -> u32 {
  return (count + size - 1u) / size;
}
