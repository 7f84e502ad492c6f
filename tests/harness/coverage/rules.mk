# "coverage" builds everything afresh in a folder of its own, with counters in rtm.dll, and runs
# the suites there as "test" would. A suite joins with "COVERAGE_SUITES += name" in its rules.mk.

# Unoptimised and without sanitizers or assertions, so that each branch counted is one in the source.
COUNTERS = --coverage -fprofile-update=atomic -O0

ifeq ($(COUNTING),1)
override CFLAGS += -DNDEBUG -fno-lto -fno-sanitize=all \
    $(if $(filter %.o,$@),$(if $(filter $(DLL_ALL),$<),$(COUNTERS)),--coverage)
endif

COUNTED_SUITES = $(if $(filter command,$(origin SUITES)),$(SUITES),$(COVERAGE_SUITES))

.PHONY: coverage

coverage: | $(AFTER_DEPS)
	$(Q)tests/harness/coverage/measure.sh $(MAKE) --no-print-directory -f Makefile.mingw test COUNTING=1 \
	    BUILD=$(BUILD)/coverage SUITES='$(COUNTED_SUITES)'
