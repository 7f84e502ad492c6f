RTM_RUN_SHARED = $(LINUX_COMMON) $(call lib,base/array wire/helper wire/mirror wire/table wire/tunnel)
RTM_RUN        = $(wildcard tools/rtm-run/*.c tools/rtm-run/*/*.c) $(RTM_RUN_SHARED)

$(eval $(call linux_program,rtm-run,$(RTM_RUN),-lmnl))
