define sandbox_rules
$(BUILD)/$(1)/guest.exe: $(call objects,$(1),tests/packaging/sandbox/win32/guest.c)
	$$(call step,LINK) $$(CC_$(1)) $$(CFLAGS) $$(WINDOWS_LINK) -o $$@ $$(INPUTS) -liphlpapi -lws2_32
endef
$(foreach arch,$(ARCHS),$(eval $(call sandbox_rules,$(arch))))

ALL_SUITES   += sandbox
NEEDS_sandbox = deb $(call on_both,guest.exe)
