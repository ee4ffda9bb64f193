// Whether something holds for any thread of the workgroup. All learn the same, so they may leave a loop with barriers together.

var<workgroup> holds_somewhere: atomic<u32>;
var<workgroup> shared_answer: u32;

fn any_thread(thread: u32, holds: bool) -> bool {
  if (holds) { atomicStore(&holds_somewhere, 1u); }
  workgroupBarrier();
  if (thread == 0u) { shared_answer = atomicExchange(&holds_somewhere, 0u); }
  return workgroupUniformLoad(&shared_answer) != 0u;
}
