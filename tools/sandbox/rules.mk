# rtm-sandbox and rtm-install find their files beside themselves. So the build folder has them where
# the archive does.

SANDBOX_PARTS  = $(addprefix $(BUILD)/sandbox/,basics.sh cache.sh isolation.sh network.sh wine.sh)
PATIENT_SERVER = $(BUILD)/sandbox/patient_server.so
SANDBOX        = $(BUILD)/rtm-sandbox $(BUILD)/rtm-install $(SANDBOX_PARTS) $(PATIENT_SERVER)
PRODUCTS      += $(SANDBOX)

$(SANDBOX_PARTS): $(BUILD)/sandbox/%: tools/sandbox/% | $(AFTER_DEPS)
	$(call step,COPY) install -m 644 $< $@

$(BUILD)/rtm-sandbox: tools/sandbox/rtm-sandbox.sh
$(BUILD)/rtm-install: tools/release/install.sh
$(BUILD)/rtm-sandbox $(BUILD)/rtm-install: | $(AFTER_DEPS)
	$(call step,COPY) install -m 755 $< $@

$(PATIENT_SERVER): $(call objects,native,tools/sandbox/patient_server.c)
	$(call step,LINK) $(CC_native) -shared -o $@ $(INPUTS)

# Coverage's counters would have every Wine server write a file.
$(OBJ)/native/tools/sandbox/%.o: override CFLAGS =

# Each target that runs Wine needs these DLLs, and so gets the server's library with them.
$(DLLS): | $(PATIENT_SERVER)
