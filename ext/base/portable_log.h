// The natural logarithm of a positive number. C libraries round theirs differently, and a score
// must have the same bits on every platform, so this uses only arithmetic that IEEE 754 fixes.
#pragma once

#include <math.h>

static inline double portable_log(double number) {
    int exponent;
    double fraction = frexp(number, &exponent);
    if (fraction < M_SQRT1_2) {
        fraction *= 2;
        exponent--;
    }
    // ln f = 2 (z + z^3/3 + z^5/5 + ...). Here |z| < 0.18, so eleven terms reach the last bit.
    double z = (fraction - 1) / (fraction + 1), sum = 0;
    for (int power = 21; power > 0; power -= 2)
        sum = sum * (z * z) + 1.0 / power;
    return exponent * M_LN2 + 2 * z * sum;
}
