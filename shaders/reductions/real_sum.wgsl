// A sum of real numbers, whether or not the elements are. Another file says what the terms are, by defining fold.

alias Total = Real;
alias Running = RealSum;

fn nothing() -> Total { return Total(); }
fn merge(a: Total, b: Total) -> Total { return real_add(a, b); }
fn no_terms() -> Running { return Running(); }
fn settle(running: Running) -> Total { return real_sum_value(running); }
