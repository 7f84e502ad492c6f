.PHONY: demo

demo: $(DLLS) $(addprefix $(BUILD)/$(ARCH)/,rip.dll rtmhost.exe) $(BUILD)/native/rtm-run | $(AFTER_DEPS)
	$(Q)tools/demo/demo.sh $(ARCH)
