// Lets a kernel report a fault in its data. All that its call writes is then spoiled; see src/gpu/verdict.rs.

// `details` are for the message. Of several reports, the first to arrive is kept.
fn report(details: vec3u) {
  let line = 4u * params.verdict;
  if (atomicLoad(&verdicts[line]) != 0u || atomicExchange(&verdicts[line], 1u) != 0u) { return; }
  atomicStore(&verdicts[line + 1u], details.x);
  atomicStore(&verdicts[line + 2u], details.y);
  atomicStore(&verdicts[line + 3u], details.z);
}
