// Surveys a small matrix, and copies it, or `turned` if that is the one to use. The scale is that of the largest element.

var<workgroup> highest: array<atomic<u32>, THREADS / TEAM>;
var<workgroup> surveys: array<atomic<u32>, THREADS / TEAM>;

fn run(group: u32, thread: u32) {
  join_team(group, thread);
  // Each member has a column, so that neighbours read neighbouring memory.
  let rows = select(0u, params.rows, member < params.rows);
  var level = NO_LEVEL;
  for (var i = 0u; i < rows; i++) { level = max(level, level_of(load_a(i, member))); }
  atomicMax(&highest[team], u32(level - NO_LEVEL));
  workgroupBarrier();
  let scale = i32(atomicLoad(&highest[team])) + NO_LEVEL;
  var own = 0u;
  for (var i = member; i < rows; i++) { own |= survey_of(load_a(i, member), conj(load_a(member, i)), i == member, scale); }
  atomicOr(&surveys[team], own);
  workgroupBarrier();
  if (!present) { return; }
  let survey = atomicLoad(&surveys[team]);
  for (var i = 0u; i < rows; i++) {
    if (is_turned(survey, params.expected)) { store_out(i, member, load_turned(i, member)); } else { store_out(i, member, load_a(i, member)); }
  }
  if (member == 0u) { store_survey(0u, 0u, survey); }
}
