RTMSH_FORMATS = $(wildcard tools/rtmsh/formats/*.c) $(IP_SYNTAX)
RTMSH         = $(wildcard tools/rtmsh/*.c) $(RTMSH_FORMATS) $(COMMON) $(call lib,base/array router/links)

$(foreach arch,$(ARCHS),$(eval $(BUILD)/$(arch)/rtmsh.exe: $(call objects,$(arch),$(RTMSH))))
$(call on_both,rtmsh.exe): ENTRY = -municode
$(call on_both,rtmsh.exe): private WINDOWS_INPUTS += -liphlpapi

PRODUCTS += $(call on_both,rtmsh.exe)
