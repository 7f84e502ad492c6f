SCENARIOS = $(wildcard tests/api/debug/*.c) tests/harness/thread_count.c

$(BUILD)/sanitize/scenarios: $(call objects,sanitize,$(SCENARIOS) tests/harness/native/platform.c $(DLL_NATIVE))
	$(call step,LINK) $(CC_sanitize) $(CFLAGS) -o $@ $(INPUTS)

$(foreach arch,$(ARCHS),\
    $(eval $(BUILD)/$(arch)/scenarios.exe: $(call objects,$(arch),$(SCENARIOS) tests/harness/win32/platform.c)))

ALL_SUITES      += debug
SOAK_SUITES     += debug
COVERAGE_SUITES += debug
NEEDS_debug      = $(BUILD)/sanitize/scenarios $(BUILD)/sanitize/conformance $(call on_both,rtm.dll scenarios.exe) \
    $(BUILD)/x86_64/rtmsh.exe
