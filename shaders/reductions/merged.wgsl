// Completes a reduction that defines only Total, nothing, merge, and single(Term): the total of one term.

alias Running = Total;

fn no_terms() -> Running { return nothing(); }
fn fold(running: Running, term: Term) -> Running { return merge(running, single(term)); }
fn settle(running: Running) -> Total { return running; }
