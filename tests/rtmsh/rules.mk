RTMSH_PARSER = $(filter $(addprefix %/,text.c prefix.c route.c line_reader.c route_file.c),$(RTMSH)) \
               $(wildcard tools/rtmsh/foreign*.c)

$(BUILD)/fuzz/route_file: $(call objects,fuzz,$(RTMSH_PARSER))
