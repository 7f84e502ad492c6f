# rtm-keeper.exe is no product of its own: rtm-run carries both builds of it. It is a windowed
# program so that Wine gives it no console.
define rtm_keeper_rules
$(OBJ)/$(1)/rtm-keeper.exe: $(call objects,$(1),$(wildcard tools/rtm-keeper/*.c) $(STORED_ROUTES)) \
        $(OBJ)/$(1)/libiphlpapi-delayed.a
	$$(call step,LINK) $$(CC_$(1)) $$(CFLAGS) $$(WINDOWS_LINK) -municode -mwindows -s -o $$@ $$(INPUTS) -lws2_32

# Only x86 has the sizes of the arguments in its names.
$(OBJ)/$(1)/libiphlpapi-delayed.a: tools/rtm-keeper/iphlpapi-delayed.def | $(AFTER_DEPS)
	$$(call step,IMPLIB) sed '$(if $(filter x86_64,$(1)),s/@.*//)' $$< >$$@.def && cd $$(@D) && \
	    $(1)-w64-mingw32-dlltool --kill-at --deterministic-libraries --temp-prefix delayed \
	    -d $$(@F).def --output-delaylib $$(@F) && rm $$(@F).def
endef
$(foreach arch,$(ARCHS),$(eval $(call rtm_keeper_rules,$(arch))))

KEEPER_IMAGES = $(foreach variant,native sanitize fuzz,$(OBJ)/$(variant)/tools/rtm-run/keeper_image.o)

$(KEEPER_IMAGES): $(ARCHS:%=$(OBJ)/%/rtm-keeper.exe)
$(KEEPER_IMAGES): private LANGUAGE += -Wa,-I$(OBJ)
