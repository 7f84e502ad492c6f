# rtmhost.exe, the router manager.

RTMHOST = $(wildcard tools/rtmhost/*.c tools/rtmhost/*/*.c $(call lib,base/array base/tree os/win32_thread router/*)) $(COMMON)

define rtmhost_rules
$(BUILD)/$(1)/rtmhost.exe: $(call objects,$(1),$(RTMHOST)) $(BUILD)/$(1)/librtm.a
	$$(call step,LINK) $$(CC_$(1)) $$(CFLAGS) $$(WINDOWS_LINK) -municode -o $$@ $$(WINDOWS_INPUTS) -liphlpapi -lws2_32
endef
$(foreach arch,$(ARCHS),$(eval $(call rtmhost_rules,$(arch))))

PRODUCTS += $(call on_both,rtmhost.exe)
