# What the test of docs/apps.md loads: sqlite-vec, from its makers' npm package. Where that cannot
# be installed, the rest of the suite still runs.

SQLITE_VEC := sqlite-vec@0.1.9
TEST_PROGRAMS += build/sqlite-vec/vec0.so

build/sqlite-vec/vec0.so:
	@mkdir -p $(@D) && cd $(@D) && command -v npm > /dev/null && \
		npm install --prefix . --ignore-scripts --no-package-lock --loglevel=error $(SQLITE_VEC) && \
		cp "$$(node --print 'require("sqlite-vec").getLoadablePath()')" $(@F) || \
		echo "fusion with sqlite-vec: skipped, because npm is missing or cannot install it"
