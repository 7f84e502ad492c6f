ALL_SUITES      += model
SOAK_SUITES     += model
COVERAGE_SUITES += model

NEEDS_model = $(BUILD)/sanitize/model

# The model has its own route_delete and the like, so its names are kept from the library's.
$(OBJ)/sanitize/model.o: $(call objects,sanitize,$(wildcard tests/api/model/*.c tests/api/model/steps/*.c))
	$(call step,LINK) ld -r -o $@ $(INPUTS)
	$(Q)objcopy --wildcard --keep-global-symbol=main --keep-global-symbol='__wrap_*' $@

$(BUILD)/sanitize/model: $(OBJ)/sanitize/model.o $(call objects,sanitize,$(DLL_NATIVE))
	$(call step,LINK) $(CC_sanitize) $(CFLAGS) -o $@ $(INPUTS) $(WRAPS)
