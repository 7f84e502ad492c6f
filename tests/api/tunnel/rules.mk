define tunnel_rules
$(BUILD)/$(1)/tun-client.exe: $(call objects,$(1),tests/api/tunnel/win32/client.c tests/harness/commands.c)
	$$(call step,LINK) $$(CC_$(1)) $$(CFLAGS) $$(WINDOWS_LINK) -o $$@ $$(INPUTS) -lntdll
endef
$(foreach arch,$(ARCHS),$(eval $(call tunnel_rules,$(arch))))

ALL_SUITES  += tunnel
NEEDS_tunnel = $(call on_both,rtmtun.dll rtmtun.exe tun-client.exe) $(BUILD)/native/rtm-run $(BUILD)/sanitize/rtm-run \
               $(BUILD)/native/rtmctl

$(BUILD)/fuzz/pump: $(call objects,fuzz,$(addprefix tools/rtm-run/tunnel/,copier.c offload.c) $(call lib,wire/tunnel wire/wire))
