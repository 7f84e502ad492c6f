MGM_TESTS  = $(wildcard tests/api/mgm/*.c)
MGM_NATIVE = $(MGM_TESTS) $(wildcard tests/api/mgm/native/*.c) tests/harness/faults.c

$(BUILD)/sanitize/mgm: $(call objects,sanitize,$(MGM_NATIVE) $(FRAMEWORK_NATIVE) $(DLL_NATIVE))
	$(LINK_CHECKED)

define mgm_rules
$(BUILD)/$(1)/mgm.exe:      $(call objects,$(1),$(MGM_TESTS) $(FRAMEWORK_WINDOWS))
$(BUILD)/$(1)/mgm-host.exe: $(call objects,$(1),tests/packaging/abi/win32/plugin_host.c)

$(BUILD)/$(1)/mgm-plugin.dll: $(call objects,$(1),tests/api/mgm/win32/plugin.c) $(BUILD)/$(1)/librtm.a
	$$(call step,LINK) $$(CC_$(1)) -shared $$(CFLAGS) $$(WINDOWS_LINK) -Wl,--kill-at -o $$@ $$(INPUTS)
endef
$(foreach arch,$(ARCHS),$(eval $(call mgm_rules,$(arch))))

ALL_SUITES      += mgm
SOAK_SUITES     += mgm
COVERAGE_SUITES += mgm
NEEDS_mgm = $(BUILD)/sanitize/mgm $(call on_both,rtm.dll mgm.exe mgm-host.exe mgm-plugin.dll)
