LIMITS        = $(wildcard tests/api/limits/*.c)
LIMITS_NATIVE = $(LIMITS) $(wildcard tests/api/limits/native/*.c) tests/harness/faults.c tests/harness/thread_count.c
CAPPED        = $(wildcard tests/api/limits/capped/*.c) tests/harness/client.c

$(BUILD)/sanitize/limits: $(call objects,sanitize,$(LIMITS_NATIVE) $(FRAMEWORK_NATIVE) $(DLL_NATIVE))
	$(LINK_CHECKED)

# No sanitizer runs under a cap on the address space.
$(BUILD)/native/capped: $(call objects,native,$(CAPPED)) $(BUILD)/native/librtm.a
	$(call step,LINK) $(CC_native) $(CFLAGS) -o $@ $(INPUTS)

define limits_rules
$(BUILD)/$(1)/limits.exe: $(call objects,$(1),$(LIMITS) $(FRAMEWORK_WINDOWS))
$(BUILD)/$(1)/capped.exe: $(call objects,$(1),$(CAPPED))
endef
$(foreach arch,$(ARCHS),$(eval $(call limits_rules,$(arch))))

ALL_SUITES      += limits
SOAK_SUITES     += limits
COVERAGE_SUITES += limits
NEEDS_limits     = $(BUILD)/sanitize/limits $(BUILD)/native/capped \
                   $(call on_both,rtm.dll limits.exe capped.exe rtmsh.exe)
