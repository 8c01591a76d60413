# macOS 11 and later, cross-built with zig, which has the system's headers and a stub of libSystem.

ZIG := $(abspath build/toolchains/zig/bin/zig)

build/toolchains/zig/ready:
	@$(INSTALL_CONDA) $(@D) zig=0.13.0

# $(call macos_target,TARGET,MACHINE[,FLAGS])
define macos_target
$(call bundled,$(1),$(ZIG) cc -target $(2)-macos.11.0 -g0 $(3),$(ZIG) ar)
build/$(1)/libraries.a build/$(1)/THIRD-PARTY-NOTICES: build/toolchains/zig/ready
build/$(1)/invindex.dylib: $$($(1)_OBJECTS)
	@echo "linking $$@"
	@$(ZIG) cc -target $(2)-macos.11.0 -shared -s -Wl,-dead_strip -Wl,-install_name,@rpath/invindex.dylib \
		$$($(1)_OBJECTS) build/$(1)/libraries.a -o $$@
endef

$(eval $(call macos_target,macos-arm64,aarch64))
# Otherwise zig forbids vectors of 512 bits, even in the functions that ask for AVX-512.
$(eval $(call macos_target,macos-x86_64,x86_64,-mevex512))
