# rip.dll. It is a client of MinGW's stock headers: only a quoted include can reach ours.

RIP = $(wildcard dll/rip/*.c) $(call lib,os/win32_thread text/text)

define rip_rules
$(OBJ)/$(1)/dll/rip/%.o: INCLUDES = -iquote include
$(OBJ)/$(1)/dll/rip/%.o: LANGUAGE += -municode

$(BUILD)/$(1)/rip.dll: $(call objects,$(1),$(RIP)) $(BUILD)/$(1)/librtm.a
	$$(call step,LINK) $$(CC_$(1)) -shared $$(CFLAGS) $$(WINDOWS_LINK) -Wl,--kill-at -o $$@ $$(WINDOWS_INPUTS) -lws2_32 -lbcrypt -liphlpapi
endef
$(foreach arch,$(ARCHS),$(eval $(call rip_rules,$(arch))))

PRODUCTS += $(call on_both,rip.dll)
