// Has the processor turn subnormal results into zero, as -ffast-math does.
#if defined(__aarch64__)
#define FLUSH_TO_ZERO (1 << 24)
static inline unsigned long float_mode(void) { unsigned long mode; __asm__ volatile("mrs %0, fpcr" : "=r"(mode)); return mode; }
static inline void set_float_mode(unsigned long mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#else
#include <xmmintrin.h>
#define FLUSH_TO_ZERO _MM_FLUSH_ZERO_ON
#define float_mode _mm_getcsr
#define set_float_mode _mm_setcsr
#endif

static inline void flush_tiny_numbers(void) { set_float_mode(float_mode() | FLUSH_TO_ZERO); }
static inline void keep_tiny_numbers(void) { set_float_mode(float_mode() & ~FLUSH_TO_ZERO); }
static inline int keeps_tiny_numbers(void) { return !(float_mode() & FLUSH_TO_ZERO); }
