RTMCTL_SHARED = $(LINUX_COMMON) $(call lib,base/array)
RTMCTL        = $(wildcard tools/rtmctl/*.c) $(RTMCTL_SHARED)

$(eval $(call linux_program,rtmctl,$(RTMCTL),-ljson-c))
