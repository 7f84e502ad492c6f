# The catalogue, fixture and runner, for other suites that are written like this one.
FRAMEWORK         = $(filter-out tests/conformance/test_%,$(wildcard tests/conformance/*.c)) tests/support/guard.c
FRAMEWORK_NATIVE  = $(FRAMEWORK) $(wildcard tests/conformance/native/*.c)
FRAMEWORK_WINDOWS = $(FRAMEWORK) $(wildcard tests/conformance/win32/*.c)

CONFORMANCE = $(wildcard tests/conformance/test_*.c)

$(OBJ)/sanitize/tests/conformance/%.o: INCLUDES = -Iinclude -Itests/conformance -Itests/conformance/native

$(BUILD)/sanitize/conformance: $(call objects,sanitize,$(CONFORMANCE) $(FRAMEWORK_NATIVE) $(DLL_NATIVE))
	$(LINK_CHECKED)

define conformance_rules
$(BUILD)/$(1)/conformance.exe: $(call objects,$(1),$(CONFORMANCE) $(FRAMEWORK_WINDOWS))

# Not include/: on Windows the suite is a client of MinGW's stock rtmv2.h.
$(OBJ)/$(1)/tests/conformance/%.o: INCLUDES = -Itests/conformance -Itests/conformance/win32
endef
$(foreach arch,$(ARCHS),$(eval $(call conformance_rules,$(arch))))

ALL_SUITES       += conformance
COVERAGE_SUITES  += conformance
NEEDS_conformance = $(BUILD)/sanitize/conformance $(call on_both,rtm.dll conformance.exe)
