ALL_SUITES += rip
NEEDS_rip   = $(call on_both,rtm.dll rip.dll rtmhost.exe rip-manager.exe) \
              $(BUILD)/native/rtm-run $(BUILD)/native/rtmctl $(BUILD)/native/rip-neighbour

$(BUILD)/native/rip-neighbour: $(call objects,native,tests/programs/rip/native/neighbour.c)
	$(call step,LINK) $(CC_native) $(CFLAGS) -o $@ $(INPUTS)

$(foreach arch,$(ARCHS),$(eval \
    $(BUILD)/$(arch)/rip-manager.exe: $(call objects,$(arch),tests/programs/rip/win32/manager.c)))

$(BUILD)/fuzz/rip_packet: $(call objects,fuzz,$(addprefix dll/rip/,packet.c authentication.c address.c))
$(BUILD)/fuzz/rip_settings: $(call objects,fuzz,$(addprefix dll/rip/,\
    named_settings.c words.c describe.c block.c settings.c filter.c authentication.c address.c))
