# The sample search page in headless Chromium: its test, and the README's picture of it.

PLAYWRIGHT := playwright-core@1.64.1
RUN_IN_BROWSER = PYTHON=$(PYTHON) NODE_PATH=build/playwright/node_modules node

.PHONY: page-tools test-page screenshot

build/playwright/node_modules:
	@$(INSTALL_NPM)
	@mkdir -p $(@D)
	@npm install --prefix $(@D) --ignore-scripts --no-package-lock --loglevel=error $(PLAYWRIGHT)

page-tools: build/playwright/node_modules
	@$(INSTALL_MISSING) $(BUILD_PACKAGES) sqlite3 python3
	@command -v chromium > /dev/null || $(INSTALL_MISSING) chromium
	@$(PARALLEL_MAKE) invindex.so

test-page: page-tools
	@$(RUN_IN_BROWSER) --test-reporter=spec tests/search-page/page.test.js

screenshot: page-tools
	@$(INSTALL_MISSING) fonts-inter
	@$(RUN_IN_BROWSER) tests/search-page/screenshot.js docs/search-page.png
