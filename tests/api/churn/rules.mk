ALL_SUITES  += churn
SOAK_SUITES += churn

CHURN       = $(wildcard tests/api/churn/*.c) tests/bench/meters.c $(SUPPORT)
NEEDS_churn = $(BUILD)/native/churn $(call on_both,rtm.dll churn.exe)

$(foreach arch,$(ARCHS),$(eval $(BUILD)/$(arch)/churn.exe: $(call objects,$(arch),$(CHURN))))

$(BUILD)/native/churn: $(call objects,native,$(CHURN)) $(BUILD)/native/librtm.a
	$(call step,LINK) $(CC_native) $(CFLAGS) -o $@ $(INPUTS)
