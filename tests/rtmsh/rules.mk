RTMSH_PARSER = $(wildcard $(patsubst %,tools/rtmsh/%.c,text prefix route line_reader route_file foreign*))

$(BUILD)/fuzz/route_file: $(call objects,fuzz,$(RTMSH_PARSER))
