#include_next <assert.h>

#ifndef NDEBUG
#undef assert
#define assert(condition) ((condition) ? (void)0 : __builtin_trap())
#endif
