define rtm_run_rules
$(BUILD)/$(1)/puppet.exe:   $(call objects,$(1),tests/programs/rtm-run/puppet.c tests/programs/rtm-run/win32/platform.c $(SUPPORT))
$(BUILD)/$(1)/puppet.exe:   $(call objects,$(1),tests/programs/rtm-run/reports.c tests/programs/rtm-run/win32/puppet_service.c)
$(BUILD)/$(1)/unloader.exe: $(call objects,$(1),tests/programs/rtm-run/win32/unloader.c)
$(BUILD)/$(1)/early-bird.dll: $(call objects,$(1),tests/programs/rtm-run/win32/early_bird.c) $(BUILD)/$(1)/librtm.a
	$$(call step,LINK) $$(CC_$(1)) -shared $$(CFLAGS) $$(WINDOWS_LINK) -o $$@ $$(WINDOWS_INPUTS)
endef
$(foreach arch,$(ARCHS),$(eval $(call rtm_run_rules,$(arch))))

$(BUILD)/sanitize/puppet: $(call objects,sanitize,tests/programs/rtm-run/reports.c)
$(BUILD)/sanitize/puppet: $(call objects,sanitize,tests/programs/rtm-run/puppet.c tests/programs/rtm-run/native/platform.c \
                                                  tests/harness/faults.c $(SUPPORT) $(DLL_NATIVE))
	$(call step,LINK) $(CC_sanitize) $(CFLAGS) -o $@ $(INPUTS) $(WRAPS)

$(BUILD)/fuzz/mirror_messages: $(call objects,fuzz,$(RTM_RUN_SHARED) tools/rtm-run/ipc/feed.c \
    $(wildcard tools/rtm-run/base/*.c tools/rtm-run/rib/*.c))
$(BUILD)/fuzz/imported_messages: $(call objects,fuzz,$(call lib,net/prefix wire/mirror wire/wire))
$(BUILD)/fuzz/program_imports: $(call objects,fuzz,tools/rtm-run/wine/imports.c)

ALL_SUITES      += rtm-run
SOAK_SUITES     += rtm-run
COVERAGE_SUITES += rtm-run
NEEDS_rtm-run    = $(call on_both,rtm.dll puppet.exe unloader.exe conformance.exe) \
                   $(BUILD)/native/rtm-run $(BUILD)/sanitize/rtm-run $(BUILD)/sanitize/puppet
NEEDS_rtm-run   += $(call on_both,early-bird.dll rtmsh.exe)

$(BUILD)/fuzz/control_records: $(call objects,fuzz,$(patsubst %,tools/rtmctl/%.c,json print) $(RTMCTL_SHARED))
$(BUILD)/fuzz/control_records: FUZZ_LIBRARIES = -ljson-c
NEEDS_rtm-run += $(BUILD)/native/rtmctl $(BUILD)/sanitize/rtmctl

# For the cases on services and on exit statuses.
$(foreach arch,$(ARCHS),$(eval $(BUILD)/$(arch)/service.exe: $(call objects,$(arch),tests/programs/rtm-run/win32/service.c)))

$(BUILD)/native/slow_exit.so: $(call objects,native,tests/programs/rtm-run/native/slow_exit.c)
	$(call step,LINK) $(CC_native) $(CFLAGS) -shared -o $@ $(INPUTS)

NEEDS_rtm-run += $(call on_both,service.exe) $(BUILD)/native/slow_exit.so

# For the case of a router that restarts.
NEEDS_rtm-run += $(call on_both,rtmhost.exe rtutils.dll mprapi.dll)

# For the cases on IP Helper.
NEEDS_rtm-run += $(call on_both,iphlpapi.dll route.exe netsh.exe)
