#!/bin/sh
# Compiles for WebAssembly, overruling the flags that every other target wants. It calls clang with
# emcc's own flags, since emcc takes longer to start than most files take to compile.
exec build/emscripten/bin/clang @build/emscripten-flags "$@" -msimd128 \
    -no-pthread -fno-PIC -fno-stack-protector -Wno-unused-command-line-argument
