// A sum of scalars. Another file says what the terms are, by defining fold.

alias Total = Scalar;
alias Running = Sum;

fn nothing() -> Total { return Total(); }
fn merge(a: Total, b: Total) -> Total { return add(a, b); }
fn no_terms() -> Running { return Sum(); }
fn settle(running: Running) -> Total { return sum_value(running); }
