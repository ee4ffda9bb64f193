// In place of report.wgsl, where a kernel that could report has nothing to check.

fn report(details: vec3u) {}
