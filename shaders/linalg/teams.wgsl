// For small matrices, several of which share a workgroup. Each has a team of TEAM neighbouring threads.

var<private> team = 0u;
var<private> member = 0u;
// A team without a matrix must still reach every barrier, but it stores nothing.
var<private> present = false;

fn join_team(group: u32, thread: u32) {
  team = thread / TEAM;
  member = thread % TEAM;
  let matrix = group * (THREADS / TEAM) + team;
  batch_index = min(matrix, params.count - 1u);
  present = (matrix < params.count) & !is_skipped(batch_index);
}
