// All the keys of the groups whose `leaders` are given, a thread to a key.

fn run(group: u32, thread: u32) {
  let at = place_of(group * THREADS + thread, params.kept * params.members);
  if (at.x >= params.rows || at.y >= params.kept * params.members) { return; }
  // A key holds its first position. Each number of groups divides the one before, so that still tells its group.
  let position = load_leaders(at.x, at.y / params.members).y >> 1u;
  store_out(at.x, at.y, key_of(at.x, position % params.groups, at.y % params.members));
}
