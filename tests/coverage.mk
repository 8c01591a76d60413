# `make coverage`: the share of the lines in ext/ that the suite runs.

COVERAGE := -O1 --coverage -fprofile-update=atomic -fno-inline

$(eval $(call variant,coverage,$(COVERAGE) $(TINY)))
$(eval $(call host,coverage-host,$(COVERAGE)))

.PHONY: coverage

coverage:
	@$(INSTALL_MISSING) $(TEST_PACKAGES) gcovr
	@$(PARALLEL_MAKE) invindex.so build/coverage/invindex.so build/coverage-host/host
	@find build/coverage build/coverage-host -name '*.gcda' -delete
	@INVINDEX_HOST=$(abspath build/coverage-host/host) $(RUN_SUITE) build/coverage/invindex.so
	@gcovr --filter ext/ --fail-under-line 95 build/coverage build/coverage-host
