CONFORMANCE = $(wildcard tests/api/conformance/*.c tests/api/conformance/*/*.c)

$(OBJ)/sanitize/tests/api/conformance/%.o: INCLUDES = -Iinclude -Itests -Itests/harness/native

$(BUILD)/sanitize/conformance: $(call objects,sanitize,$(CONFORMANCE) $(FRAMEWORK_NATIVE) $(DLL_NATIVE))
	$(LINK_CHECKED)

define conformance_rules
$(BUILD)/$(1)/conformance.exe: $(call objects,$(1),$(CONFORMANCE) $(FRAMEWORK_WINDOWS))

# Not include/: on Windows the suite is a client of MinGW's stock rtmv2.h.
$(OBJ)/$(1)/tests/api/conformance/%.o: INCLUDES = -Itests -Itests/harness/win32
endef
$(foreach arch,$(ARCHS),$(eval $(call conformance_rules,$(arch))))

ALL_SUITES       += conformance
COVERAGE_SUITES  += conformance
NEEDS_conformance = $(BUILD)/sanitize/conformance $(call on_both,rtm.dll conformance.exe)
