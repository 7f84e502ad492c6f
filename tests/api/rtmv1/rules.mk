# What the races of RTMv1 share with this suite.
RTMV1_FIXTURE = tests/api/rtmv1/clients.c tests/api/rtmv1/signals.c
RTMV1_TESTS   = $(wildcard tests/api/rtmv1/*.c)

$(BUILD)/sanitize/rtmv1: $(call objects,sanitize,$(RTMV1_TESTS) $(wildcard tests/api/rtmv1/native/*.c) \
                                tests/harness/faults.c $(FRAMEWORK_NATIVE) $(DLL_NATIVE))
	$(LINK_CHECKED)

$(BUILD)/thread/races: $(call objects,thread,$(RTMV1_FIXTURE))

define rtmv1_rules
$(BUILD)/$(1)/rtmv1.exe: $(call objects,$(1),$(RTMV1_TESTS) $(FRAMEWORK_WINDOWS))
$(BUILD)/$(1)/races.exe: $(call objects,$(1),$(RTMV1_FIXTURE))

# Not include/: on Windows the tests are clients of MinGW's stock rtm.h.
$(OBJ)/$(1)/tests/api/rtmv1/%.o: INCLUDES = -Itests
endef
$(foreach arch,$(ARCHS),$(eval $(call rtmv1_rules,$(arch))))

ALL_SUITES      += rtmv1
SOAK_SUITES     += rtmv1
COVERAGE_SUITES += rtmv1
NEEDS_rtmv1      = $(BUILD)/sanitize/rtmv1 $(call on_both,rtm.dll rtmv1.exe)
