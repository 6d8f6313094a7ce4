// For each shape, mix_SHAPE combines its arguments, and agrees_SHAPE tells whether another function does the same.
#include <string.h>

// The scalars use up the registers, so that the second structure often goes on the stack.
#define PARAMETERS(S) S first, long a, long b, long c, long d, long e, long f, double x, double y, double z, S second, float g, int h

#define SHAPE(type, count) STRUCTURE(type##count, type, count)
#define STRUCTURE(S, type, count)                                                       \
    typedef struct { type values[count]; } S;                                           \
                                                                                        \
    S mix_##S(PARAMETERS(S)) {                                                          \
        double scalars[] = {a, b, c, d, e, f, x, y, z, g, h}, sum = 0;                  \
        for (int i = 0; i < 11; i++) sum = 2 * sum + scalars[i];                        \
        for (int i = 0; i < count; i++) first.values[i] += 10 * second.values[i] + sum; \
        return first;                                                                   \
    }                                                                                   \
                                                                                        \
    int agrees_##S(S (*other)(PARAMETERS(S)), S *first, S *second) {                    \
        S expected = mix_##S(*first, 1, 2, 3, 4, 5, 6, 7, 8, 9, *second, 10, -11);      \
        S found = other(*first, 1, 2, 3, 4, 5, 6, 7, 8, 9, *second, 10, -11);           \
        return memcmp(&expected, &found, sizeof found) == 0;                            \
    }

SHAPE(int, 1) SHAPE(int, 3) SHAPE(long, 2) SHAPE(long, 3)
SHAPE(float, 1) SHAPE(float, 3) SHAPE(float, 4) SHAPE(double, 2) SHAPE(double, 4) SHAPE(double, 5)
