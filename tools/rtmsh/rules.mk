RTMSH = $(wildcard tools/rtmsh/*.c) $(COMMON)

$(foreach arch,$(ARCHS),$(eval $(BUILD)/$(arch)/rtmsh.exe: $(call objects,$(arch),$(RTMSH))))
$(call on_both,rtmsh.exe): ENTRY = -municode

PRODUCTS += $(call on_both,rtmsh.exe)
