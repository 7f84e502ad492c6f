# Not a suite: it runs the suites, on another system.
# The script takes the place of the shell, so that a signal from make reaches it.

.PHONY: test-debian13

test-debian13: | $(AFTER_DEPS)
	$(Q)exec env ROUTES=$(call setting,ROUTES) tests/packaging/debian13/run.sh \
	    $(if $(filter command,$(origin SUITES)),SUITES=$(call setting,SUITES)) $(if $(V),V=$(call setting,V))
