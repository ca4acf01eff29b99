// Closes the region that tier_begin.hpp opened.

#ifndef ETALONIC_TIER_BASELINE
#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif
#endif
