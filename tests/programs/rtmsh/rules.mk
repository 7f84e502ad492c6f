RTMSH_PARSER = $(filter $(addprefix %/,text.c prefix.c prefix_text.c route.c line_reader.c),$(COMMON)) \
               $(RTMSH_FORMATS)

$(BUILD)/fuzz/route_file: $(call objects,fuzz,$(RTMSH_PARSER) tests/programs/rtmsh/native/utf16.c)

# rtmsh as it is built, but that its adds go through refusing_add.c.
define refusing_rules
$(OBJ)/$(1)/tests/programs/rtmsh/table_write.o: $(OBJ)/$(1)/tools/rtmsh/table_write.o
	$$(call step,CC) $$(CC_$(1)) $$(LANGUAGE) -municode -Iinclude $(ROOTS) $$(CFLAGS) \
	    -DRtmAddRouteToDest=refusing_add -c -o $$@ tools/rtmsh/table_write.c

$(BUILD)/$(1)/refusing.exe: ENTRY = -municode
$(BUILD)/$(1)/refusing.exe: private WINDOWS_INPUTS += -liphlpapi
$(BUILD)/$(1)/refusing.exe: $(OBJ)/$(1)/tests/programs/rtmsh/table_write.o \
    $(call objects,$(1),$(filter-out %/table_write.c,$(RTMSH)) tests/programs/rtmsh/refusing_add.c)
endef
$(foreach arch,$(ARCHS),$(eval $(call refusing_rules,$(arch))))

ALL_SUITES += rtmsh
NEEDS_rtmsh = $(call on_both,rtm.dll rtmsh.exe refusing.exe)
