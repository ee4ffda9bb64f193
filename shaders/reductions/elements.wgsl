fn fold(running: Running, term: Term) -> Running { return sum_add(running, term.a); }
