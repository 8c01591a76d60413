#include "base/number.h"

#include <math.h>

static bool accept(ByteReader *in, uint8_t character) {
    bool found = reader_has_more(in) && *in->at == character;
    if (found)
        in->at++;
    return found;
}

static void skip_spaces(ByteReader *in) {
    while (reader_has_more(in) && (*in->at == ' ' || (*in->at >= '\t' && *in->at <= '\r')))
        in->at++;
}

static int read_sign(ByteReader *in) {
    return !accept(in, '+') && accept(in, '-') ? -1 : 1;
}

// Appends digits to `value`, and returns how many there were.
static int read_digits(ByteReader *in, long double *value) {
    int count = 0;
    for (; reader_has_more(in) && *in->at >= '0' && *in->at <= '9'; count++)
        *value = *value * 10 + (*in->at++ - '0');
    return count;
}

bool number_parse(Bytes text, double *value) {
    ByteReader in = reader_of(text);
    long double digits = 0, exponent = 0;
    skip_spaces(&in);
    int sign = read_sign(&in);
    int whole_digits = read_digits(&in, &digits);
    int fraction_digits = accept(&in, '.') ? read_digits(&in, &digits) : 0;
    if (accept(&in, 'e') || accept(&in, 'E')) {
        int exponent_sign = read_sign(&in);
        if (read_digits(&in, &exponent) == 0)
            return false;
        exponent *= exponent_sign;
    }
    skip_spaces(&in);
    if (reader_has_more(&in) || whole_digits + fraction_digits == 0)
        return false;
    *value = digits == 0 ? 0 : (double)(sign * digits * powl(10, exponent - fraction_digits));
    return true;
}
