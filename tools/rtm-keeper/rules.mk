# rtm-keeper.exe is no product of its own: rtm-run carries both builds of it. It is a windowed
# program so that Wine gives it no console.
define rtm_keeper_rules
$(OBJ)/$(1)/rtm-keeper.exe: $(call objects,$(1),$(wildcard tools/rtm-keeper/*.c) $(STORED_ROUTES) $(call lib,os/win32_thread router/service_status))
	$$(call step,LINK) $$(CC_$(1)) $$(CFLAGS) $$(WINDOWS_LINK) -municode -mwindows -s -o $$@ $$(INPUTS) -liphlpapi -lws2_32
endef
$(foreach arch,$(ARCHS),$(eval $(call rtm_keeper_rules,$(arch))))

KEEPER_IMAGES = $(foreach variant,native sanitize fuzz,$(OBJ)/$(variant)/tools/rtm-run/wine/keeper.o)

$(KEEPER_IMAGES): $(ARCHS:%=$(OBJ)/%/rtm-keeper.exe)
$(KEEPER_IMAGES): private LANGUAGE += -Wa,-I$(OBJ)
