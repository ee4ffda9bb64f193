// Keeps `info` up to date from panel to panel.

// `failed` is the column that has, counted from 1 at column `first`, or else 0. The first failure stands.
fn note_failure(first: u32, failed: u32) {
  if (first == 0u) {
    store_info(0u, 0u, failed);
  } else if (failed != 0u && load_info(0u, 0u) == 0u) {
    store_info(0u, 0u, first + failed);
  }
}
