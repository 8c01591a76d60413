# Mends musl's iconv.c where it would give other text than glibc's.

# GB18030's codes of four bytes pass over the surrogates at the 33,471st, and end the first plane at
# the 39,420th. From the 189,000th, they simply count the other planes.
/^\t*c += 128;$/i\
if (c - 189000 < 0x100000) { c += 0x10000 - 189000; break; }\
if (c >= 39420) goto ilseq;\
if (c >= 33471) c += 0x800;

# UTF-16 and UTF-32 without a byte order mark are little-endian.
s/c==0xfffe ? \(UCS2\|UTF_16\)LE : [A-Z0-9_]*/c==0xfeff ? \1BE : \1LE/
s/c==0xfffe0000 ? UTF_32LE : UTF_32BE/c==0xfeff ? UTF_32BE : UTF_32LE/

# Shift JIS checks neither its second byte nor the end of its table.
/^\t*case SHIFT_JIS:$/,/^\t*case EUC_JP:$/s/c = jis0208\[c\]\[d\];/if (c >= 84 || d >= 94 || (uint8_t)(*in)[1] < 64) goto ilseq; &/

# It lacks EUC-JP's characters of three bytes, but must know their size for us to pass over them.
/^\t*if (c==0x8e) {$/i\
if (c == 0x8f && *inb < 3) goto starved;
