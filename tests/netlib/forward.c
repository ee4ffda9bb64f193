// Stands in for the whole of libblas.so.3, so that no call can reach another BLAS. Each routine sends
// its name and argument pointers to bridge.js on descriptor 3, and waits for its value.

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct call { char name[16]; void *args[14]; };
typedef float _Complex complex_float;
typedef double _Complex complex_double;

static void forward(const struct call *call, char value[16]) {
  if (write(3, call, sizeof *call) != sizeof *call || read(3, value, 16) != 16) _exit(3);
}

// No routine has more than 13 arguments. Those that it does not have are never followed.
#define ROUTINE(type, name)                                                                                 \
  type name##_(void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i, void *j,    \
               void *k, void *l, void *m) {                                                                 \
    char bytes[16];                                                                                         \
    type value;                                                                                             \
    forward(&(struct call){#name, {a, b, c, d, e, f, g, h, i, j, k, l, m}}, bytes);                         \
    memcpy(&value, bytes, sizeof value);                                                                    \
    return value;                                                                                           \
  }

#include "routines.inc"
