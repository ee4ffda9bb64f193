// Cholesky's factor of a small matrix, with zeros above. A pivot that is only noise fails. If params.surveys is set, the
// upper triangle is looked at too, with the diagonal as the scale.

var<workgroup> surveys: array<atomic<u32>, THREADS / TEAM>;

// What element j of the thread's row is, by the other triangle.
fn mirrored(j: u32) -> Scalar { return conj(load_a(min(j, params.rows - 1u), min(member, params.rows - 1u))); }

// The thread has the `count` elements of its row up to the diagonal. It takes them from above if only that has any.
fn survey_row(count: u32) -> u32 {
  // Most rows equal their columns exactly. That is tested without a branch, so that the loads need not wait for each other.
  var is_mirrored = true;
  var bits = 0u;
  for (var j = 0u; j < SIDE; j++) { // unroll if UNROLLED
    is_mirrored &= (j >= count) | is_identical(own[0][j], mirrored(j));
    bits |= select(0u, HAS_BELOW | HAS_ABOVE, (j < member) & !is_zero(own[0][j]));
  }
  if (!is_mirrored) {
    bits = 0u;
    for (var j = 0u; j < count; j++) {
      let scale = (level_of(load_a(member, member)) + level_of(load_a(j, j))) / 2;
      bits |= survey_of(load_a(member, j), mirrored(j), j == member, scale);
    }
  }
  atomicOr(&surveys[team], bits);
  workgroupBarrier();
  let survey = atomicLoad(&surveys[team]);
  for (var j = 0u; is_turned(survey, EXPECTS_SYMMETRIC) && j < SIDE; j++) {
    turn_row(select(Scalar(), mirrored(j), j < count));
  }
  return survey;
}

fn run(group: u32, thread: u32) {
  join_team(group, thread);
  let count = select(0u, member + 1u, member < params.rows);
  fetch_row(0u, member, 0u, count);
  var survey = 0u;
  if (params.surveys == 1u) { survey = survey_row(count); }
  let power = team_scale(size_of_row(), member, ROOMY).power & ~1;
  scale_row(0u, power);
  let info = checked_for_noise(member, false, eliminate(params.cols));
  if (!present || member >= params.rows) { return; }
  scale_row(0u, -power / 2);
  store_row(0u, member, 0u, params.cols);
  if (member == 0u) { store_info(0u, 0u, with_survey(survey, EXPECTS_SYMMETRIC, params.rows, info)); }
}
