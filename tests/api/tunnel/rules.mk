define tunnel_rules
$(BUILD)/$(1)/tun-client.exe: $(call objects,$(1),tests/api/tunnel/win32/client.c tests/harness/commands.c)
	$$(call step,LINK) $$(CC_$(1)) $$(CFLAGS) $$(WINDOWS_LINK) -o $$@ $$(INPUTS) -liphlpapi -lntdll

$(BUILD)/$(1)/tap-client.exe: $(call objects,$(1),tests/api/tunnel/win32/tap_client.c tests/harness/commands.c)
	$$(call step,LINK) $$(CC_$(1)) $$(CFLAGS) $$(WINDOWS_LINK) -o $$@ $$(INPUTS) -liphlpapi -lntdll
endef
$(foreach arch,$(ARCHS),$(eval $(call tunnel_rules,$(arch))))

ALL_SUITES  += tunnel
NEEDS_tunnel = $(call on_both,rtm.dll $(TUNNEL_FILES) tun-client.exe tap-client.exe) $(BUILD)/native/rtm-run $(BUILD)/sanitize/rtm-run \
               $(BUILD)/native/rtmctl $(call on_both,iphlpapi.dll netsh.exe iph-client.exe)

$(BUILD)/fuzz/pump: $(call objects,fuzz,$(addprefix tools/rtm-run/tunnel/,copier.c offload.c) $(call lib,net/prefix wire/tunnel wire/wire))
$(BUILD)/fuzz/dhcp_options: $(call objects,fuzz,dll/rtmtap/dhcp.c $(call lib,net/prefix wire/helper))
