// The first key of each group, a thread to a group.

fn run(group: u32, thread: u32) {
  let at = place_of(group * THREADS + thread, params.groups);
  if (at.x >= params.rows || at.y >= params.groups) { return; }
  var leader = vec2u(0xffffffffu);
  for (var member = 0u; member < params.members; member += 8u) {
    for (var u = 0u; u < 8u; u++) { // unroll
      let key = key_of(at.x, at.y, member + u);
      leader = select(leader, key, is_below(key.yx, leader.yx));
    }
  }
  store_out(at.x, at.y, leader);
}
