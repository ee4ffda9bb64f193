// Preloaded in front of LAPACK. A call that the test program itself makes goes to bridge.js on descriptor 3, as a name and
// argument pointers. LAPACK's inner calls go to the reference, and so does a call that bridge.js answers with 0.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <sys/auxv.h>
#include <unistd.h>

struct call { char name[16]; void *args[18]; };

static int is_in_program(void *address) {
  Dl_info caller, program;
  return dladdr(address, &caller) && dladdr((void *)getauxval(AT_ENTRY), &program) && caller.dli_fbase == program.dli_fbase;
}

static int is_answered(const struct call *call) {
  char answered;
  if (write(3, call, sizeof *call) != sizeof *call || read(3, &answered, 1) != 1) _exit(3);
  return answered;
}

// No routine has more than 18 arguments, with the hidden lengths of strings. Those that it lacks are never followed.
#define EACH(P) P a, P b, P c, P d, P e, P f, P g, P h, P i, P j, P k, P l, P m, P n, P o, P p, P q, P r
#define ROUTINE(name)                                                                                        \
  void name##_(EACH(void *)) {                                                                               \
    if (is_in_program(__builtin_return_address(0)) && is_answered(&(struct call){#name, {EACH()}})) return;  \
    ((void (*)(EACH(void *)))dlsym(RTLD_NEXT, #name "_"))(EACH());                                           \
  }

#include "routines.inc"
