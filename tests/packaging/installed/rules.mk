define installed_rules
$(BUILD)/$(1)/bystander.exe: $(call objects,$(1),tests/packaging/installed/win32/bystander.c)
	$$(call step,LINK) $$(CC_$(1)) $$(CFLAGS) $$(WINDOWS_LINK) -o $$@ $$(INPUTS) -liphlpapi -lws2_32
endef
$(foreach arch,$(ARCHS),$(eval $(call installed_rules,$(arch))))

ALL_SUITES     += installed
NEEDS_installed = $(call on_both,rtm.dll bystander.exe tun-client.exe $(ROUTER_FILES) $(TUNNEL_FILES)) \
                  $(BUILD)/native/rtm-run $(BUILD)/sanitize/rtm-run
