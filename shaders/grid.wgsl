// The entry point of every kernel, which supplies THREADS and run(group, thread). Workgroups are
// numbered along one line, which the host folds into two dimensions past 65,535 and cuts into several
// dispatches for the watchdog. In a batch, each matrix has params.groups_each of them in a row, unless TEAMED.

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let number = params.first_group + id.y * grid.x + id.x;
  // A single matrix is spared the division.
  var matrix = 0u;
  if (BATCHED && number >= params.groups_each) { matrix = number / params.groups_each; }
  let group = number - matrix * params.groups_each;
  // The whole workgroup decides alike, as the kernels' barriers require.
  if (number < params.end_group && (TEAMED || !is_skipped(matrix))) {
    batch_index = matrix;
    run(group, thread);
  }
}

// Which matrix of the batch the accessors reach.
var<private> batch_index = 0u;

fn div_ceil(count: u32, size: u32) -> u32 {
  return (count + size - 1u) / size;
}
