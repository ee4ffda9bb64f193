// Adds up, or multiplies, one number from each thread of a team. Every thread of the workgroup must take part.

var<workgroup> shares: array<Scalar, THREADS>;

// A team is `size` threads that are `spacing` apart, both powers of two. All of them get the total.
fn team_total(thread: u32, size: u32, spacing: u32, own: Scalar, multiplies: bool) -> Scalar {
  let rank = thread / spacing % size;
  var total = own;
  workgroupBarrier();
  shares[thread] = total;
  for (var half = size / 2u; half > 0u; half /= 2u) {
    workgroupBarrier();
    if (rank < half) {
      let other = shares[thread + half * spacing];
      if (multiplies) { total = mul(total, other); } else { total = add(total, other); }
      shares[thread] = total;
    }
  }
  workgroupBarrier();
  return shares[thread - rank * spacing];
}
