RTM_RUN_SHARED = $(call lib,net/prefix net/prefix_text text/printable text/text wire/control wire/helper wire/mirror wire/wire)
RTM_RUN        = $(wildcard tools/rtm-run/*.c tools/rtm-run/*/*.c) $(RTM_RUN_SHARED)

$(foreach variant,native sanitize fuzz,\
    $(eval $(OBJ)/$(variant)/tools/rtm-run/%.o: private INCLUDES = -Iinclude -D_GNU_SOURCE))

$(BUILD)/native/rtm-run: $(call objects,native,$(RTM_RUN))
	$(call step,LINK) $(CC_native) $(CFLAGS) -o $@ $(INPUTS) -lmnl

$(BUILD)/sanitize/rtm-run: $(call objects,sanitize,$(RTM_RUN))
	$(call step,LINK) $(CC_sanitize) $(CFLAGS) -o $@ $(INPUTS) -lmnl

PRODUCTS += $(BUILD)/native/rtm-run
