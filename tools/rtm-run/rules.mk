RTM_RUN_SHARED = $(LINUX_COMMON) $(call lib,wire/helper wire/mirror)
RTM_RUN        = $(wildcard tools/rtm-run/*.c tools/rtm-run/*/*.c) $(RTM_RUN_SHARED)

$(BUILD)/native/rtm-run: $(call objects,native,$(RTM_RUN))
	$(call step,LINK) $(CC_native) $(CFLAGS) -o $@ $(INPUTS) -lmnl

$(BUILD)/sanitize/rtm-run: $(call objects,sanitize,$(RTM_RUN))
	$(call step,LINK) $(CC_sanitize) $(CFLAGS) -o $@ $(INPUTS) -lmnl

PRODUCTS += $(BUILD)/native/rtm-run
