RTM_RUN = $(wildcard tools/rtm-run/*.c)

$(foreach variant,native sanitize fuzz,\
    $(eval $(OBJ)/$(variant)/tools/rtm-run/%.o: INCLUDES = -Idll -D_GNU_SOURCE))

RTM_RUN_OPTIONS = $(foreach variant,native sanitize,$(OBJ)/$(variant)/tools/rtm-run/options.o)
$(RTM_RUN_OPTIONS): dll/rtm.rc
$(RTM_RUN_OPTIONS): LANGUAGE += -DRTM_VERSION=\"$$(awk '$$2 ~ /^VERSION_(MAJOR|MINOR|PATCH)$$/ { print $$3 }' dll/rtm.rc | paste -sd.)\"

$(BUILD)/native/rtm-run: $(call objects,native,$(RTM_RUN))
	$(call step,LINK) $(CC_native) $(CFLAGS) -o $@ $(INPUTS) -lmnl

$(BUILD)/sanitize/rtm-run: $(call objects,sanitize,$(RTM_RUN))
	$(call step,LINK) $(CC_sanitize) $(CFLAGS) -o $@ $(INPUTS) -lmnl

PRODUCTS += $(BUILD)/native/rtm-run
