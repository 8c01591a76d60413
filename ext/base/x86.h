// Which vector instructions this x86-64 processor has, and the system has turned on.
#pragma once

#ifdef __x86_64__

// X86_AVX2 includes BMI and POPCNT. X86_AVX512 includes those, with BW and VBMI2.
typedef enum { X86_SSE2 = 1, X86_AVX2, X86_AVX512 } X86Level;

X86Level x86_level(void);

#endif
