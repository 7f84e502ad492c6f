ALL_SUITES += rip
NEEDS_rip   = $(call on_both,rtm.dll rip.dll iphlpapi.dll rtmhost.exe rip-manager.exe) \
              $(BUILD)/native/rtm-run $(BUILD)/native/rtmctl $(BUILD)/native/rip-neighbour

$(BUILD)/native/rip-neighbour: $(call objects,native,tests/programs/rip/native/neighbour.c)
	$(call step,LINK) $(CC_native) $(CFLAGS) -o $@ $(INPUTS)

$(foreach arch,$(ARCHS),$(eval \
    $(BUILD)/$(arch)/rip-manager.exe: $(call objects,$(arch),tests/programs/rip/win32/manager.c)))

$(BUILD)/fuzz/rip_packet: $(call objects,fuzz,dll/rip/packet.c)
$(BUILD)/fuzz/rip_settings: $(call objects,fuzz,$(addprefix dll/rip/,parse.c settings.c packet.c) $(call lib,text/text))
