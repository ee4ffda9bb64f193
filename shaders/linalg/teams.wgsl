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

var<workgroup> team_answers: array<u32, THREADS / TEAM>;
var<workgroup> group_answer: u32;

// Whether it holds for the first member of any team. All threads learn the same, so they may skip barriers together.
fn any_team(holds: bool) -> bool {
  if (member == 0u) { team_answers[team] = u32(holds); }
  workgroupBarrier();
  var answer = 0u;
  for (var other = 0u; team + member == 0u && other < THREADS / TEAM; other++) { answer |= team_answers[other]; }
  if (team + member == 0u) { group_answer = answer; }
  return workgroupUniformLoad(&group_answer) == 1u;
}
