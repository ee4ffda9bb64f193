// Reports the first matrix that has failed, and its status. `first` has its number from 1, unless there is only one matrix.

fn run(group: u32, thread: u32) {
  let matrix = max(load_first(0u, 0u), 1u) - 1u;
  let info = load_info(matrix, 0u);
  if (info != 0u) { report(vec3u(matrix, info, 0u)); }
}
