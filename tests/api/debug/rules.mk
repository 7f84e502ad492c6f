SCENARIOS = $(wildcard tests/api/debug/*.c) tests/harness/thread_count.c

$(BUILD)/sanitize/scenarios: $(call objects,sanitize,$(SCENARIOS) tests/harness/native/platform.c $(DLL_NATIVE))
	$(call step,LINK) $(CC_sanitize) $(CFLAGS) -o $@ $(INPUTS)

$(foreach arch,$(ARCHS),\
    $(eval $(BUILD)/$(arch)/scenarios.exe: $(call objects,$(arch),$(SCENARIOS) tests/harness/win32/platform.c)))

CAUSES = $(wildcard tests/api/debug/causes/*.c)

$(BUILD)/sanitize/causes: $(call objects,sanitize,$(CAUSES) $(FRAMEWORK_NATIVE) $(DLL_NATIVE))
	$(LINK_CHECKED)

$(foreach arch,$(ARCHS),$(eval $(BUILD)/$(arch)/causes.exe: $(call objects,$(arch),$(CAUSES) $(FRAMEWORK_WINDOWS))))

ALL_SUITES      += debug
SOAK_SUITES     += debug
COVERAGE_SUITES += debug
NEEDS_debug      = $(addprefix $(BUILD)/sanitize/,scenarios causes conformance) \
    $(call on_both,rtm.dll scenarios.exe causes.exe) $(BUILD)/x86_64/rtmsh.exe
