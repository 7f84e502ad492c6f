# The same sources built as Wine builds its own DLLs: by winegcc, against Wine's headers and import
# libraries, with a spec file.

CC_winelib = winegcc -b x86_64-w64-mingw32 -mno-cygwin
$(eval $(call compile_rules,winelib))
$(eval $(call precompile,winelib,system,$(SYSTEM_LINES),$(wildcard dll/rtm/*/*.c),-O2 -DNDEBUG))
$(OBJ)/winelib/%.o: OPTIMIZE = -O2 -DNDEBUG
$(OBJ)/winelib/%.o: LANGUAGE += -Dstatic_assert=_Static_assert # which Wine 8 leaves out of assert.h

$(BUILD)/winelib/rtm.spec: def/rtm.def $(wildcard include/*.h) tools/winelib/write-spec.sh | $(AFTER_DEPS)
	$(call step,SPEC) tools/winelib/write-spec.sh $< >$@

$(BUILD)/winelib/rtm.dll: $(call objects,winelib,$(DLL_WINDOWS)) $(OBJ)/x86_64/version.o $(BUILD)/winelib/rtm.spec
	$(call step,LINK) $(CC_winelib) -shared -o $@ $(filter %.o %.spec,$^) -lkernelbase -lkernel32 -lntdll

ALL_SUITES    += winelib
NEEDS_winelib  = $(BUILD)/winelib/rtm.dll $(BUILD)/x86_64/conformance.exe

.PHONY: winelib
winelib: $(NEEDS_winelib)
	$(Q)$(SCRIPTS)/run-tests.sh winelib
